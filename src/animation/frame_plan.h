/* frame_plan.h: a first look through a reel, which settles what a file's header must say: the
 * frames, the part of the canvas that each replaces, and the palette. */
#pragma once

#include "animation/scene_window.h"
#include "codec/palette/color_table.h"

struct story_frame {
    size_t moment;
    int64_t duration; /* ms */
    struct rect area;
    bool is_whole;  /* else it is transparent where nothing has changed */
    bool is_erased; /* GIF: its area turns transparent when its time is up */
};

/* It starts zeroed. */
struct frame_plan {
    LIST(struct story_frame) frames;
    struct color_table *palette; /* NULL if the frames are RGBA */
};

/* The format is PNG or GIF. Moments that look the same become one frame. */
bool frame_plan_draft(struct frame_plan *board, struct scene_window *scene_window,
                      const struct encode_options *options, struct error *err);
void frame_plan_free(struct frame_plan *board);
/* Fills `area` of a loaded frame with indexes or RGBA. Several workers may call it at once. */
void frame_plan_fill(const struct frame_plan *board, struct scene_window *scene_window, int worker,
                     const struct story_frame *frame, struct rect area, unsigned char *out,
                     size_t stride);

/* The first look counts as this much of the work. */
#define FRAME_PLAN_SHARE 0.3
