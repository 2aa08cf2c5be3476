/* frame_plan.h: a first pass through an animation, which settles what a file's header must say:
 * the frames, the part of the canvas that each replaces, and the palette. */
#pragma once

#include "animation/scene_window.h"
#include "codec/palette/color_table.h"

struct planned_frame {
    size_t moment;
    int64_t duration; /* It is in ms. */
    struct rect area;
    bool is_whole;  /* Otherwise it is transparent where nothing has changed. */
    bool is_erased; /* In a GIF, its area turns transparent when its time is up. */
};

/* It starts zeroed. */
struct frame_plan {
    LIST(struct planned_frame) frames;
    enum pixel_format pixel_format;
    struct color_table *palette; /* It is NULL unless the frames are indexed. */
};

/* The format is PNG or GIF. Moments that look the same become one frame. */
bool frame_plan_draft(struct frame_plan *plan, struct scene_window *window,
                      const struct encode_options *options, struct error *err);
void frame_plan_free(struct frame_plan *plan);
/* Fills `area` of a loaded frame in its pixel format. Several workers may call it at once. */
void frame_plan_fill(const struct frame_plan *plan, struct scene_window *window, int worker,
                     const struct planned_frame *frame, struct rect area, unsigned char *out,
                     size_t stride);

/* The first pass counts as this much of the work. */
#define FRAME_PLAN_SHARE 0.3
