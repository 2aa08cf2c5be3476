/* scene_window.h: the scenes of an animation's moments, and what changes from each to the next.
 * No picture is kept: where an animated tile has changed, both scenes are drawn again. */
#pragma once

#include "animation/timeline.h"
#include "base/pipeline.h"
#include "raster/painter.h"
#include "render/session.h"

/* The caller sets `request`, and `gives_stand_ins` if it wants those. plan_animation() fills the
 * rest, which starts zeroed. */
struct scene_window {
    struct scene_request request; /* Its time is the start of the loop. */
    struct animated_tiles animated_tiles;
    moment_list moments;
    bool rounds_alpha; /* Each pixel becomes opaque or transparent, as in a GIF. */

    /* The encoding, stand-ins and palette matter only if the scenes keep a palette. */
    struct encode_options encoding;
    bool gives_stand_ins;     /* Otherwise patches hold the colours that the scenes show. */
    struct color_map palette; /* All moments must have this one. */

    const struct kernels *kernels;
    struct position size;
    struct scene **scenes;     /* Each moment's is NULL unless it is loaded. */
    timing_group_set *changes; /* Loading a moment sets what differs from the one before. */
    size_t first_loaded, end_loaded;
    struct scene_window_worker *workers[MAX_WORKERS];
};

/* Some pixels of one moment. */
struct patch {
    size_t moment;
    int worker;
    struct rect area;
    uint32_t *colors; /* They lie row after row, and the visitor may change them. */
};

struct patch_visitor {
    void (*visit)(void *context, const struct patch *patch);
    void *context;
};

/* Finds the moments of the request's loop, and starts `window`, which has only its request set. The
 * window is to be freed whatever the result. `path` is named if the picture is too large. */
bool plan_animation(struct scene_window *window, const struct encode_options *options,
                    int64_t duration_ms, const char *path, struct error *err);
void scene_window_free(struct scene_window *window);
/* Makes moments ready to draw, from `first` up to `end_loaded`: as many as fit a bound on memory.
 * It runs on the session's thread, but several workers may call the drawing functions at once. */
bool scene_window_load(struct scene_window *window, size_t first, struct error *err);

/* Visits all of `area`. */
void scene_window_draw(struct scene_window *window, int worker, size_t moment, struct rect area,
                       struct patch_visitor visitor);
/* Visits at least what differs from the moment before, and all of the first moment. */
void scene_window_draw_changes(struct scene_window *window, int worker, size_t moment,
                               struct rect area, struct patch_visitor visitor);
/* Gives a visitor the pixels of its patch as they were a moment earlier. */
const uint32_t *scene_window_draw_earlier(struct scene_window *window, const struct patch *patch);
