/* scene.h: a world, the options and a moment, worked out into something that any number of
 * threads can draw. Building it does all that can fail; drawing it cannot.
 *
 * Three kinds of pixel meet here. The canvas is the picture at scale 1. Things are composited in
 * working pixels, a whole number (the zoom) to each of those. One filter then gives the output. */
#pragma once

#include "scene/image_store.h"
#include "scene/pass.h"
#include "scene/selection.h"

enum filter { FILTER_AREA, FILTER_NEAREST, FILTER_SMOOTH };

/* All zero is the default. */
struct scene_options {
    struct selection selection;
    struct ratio scale;
    int64_t tile_size; /* beats `scale` */
    int64_t fit_size;  /* beats both */
    enum filter filter;
    bool soft_edges;
    bool isometric;
    bool overrides_orientation;
    enum orientation orientation;
    bool map_background; /* the map's own colour beats `background` */
    uint32_t background;
    bool flatten; /* the picture must be opaque: fall back to the map's colour, over white */
    int64_t time; /* ms */
    bool allow_missing;
    bool is_nested; /* the map is another's image, whose message gives the way out */
    const char *font_folder;
    warning_sink warnings;
};

struct scene {
    struct arena arena;
    struct position size; /* of the output */
    struct ratio scale_x, scale_y;
    struct position zoom;
    enum filter filter;
    bool soft_edges;
    uint32_t background; /* a pixel */

    /* The flat picture. Passes that need no more have a zoom of 1, and are enlarged together. */
    struct position flat_size; /* its canvas */
    struct position flat_zoom;
    const struct pass *passes;
    size_t pass_count;
    struct position period; /* of the grid, in canvas pixels */

    /* The isometric view of it, if there is one; else the view is the flat picture. */
    bool projected;
    struct position view_size; /* its canvas */
    struct affine projection;  /* from one canvas to the other */
    struct pass upright;

    size_t most_items;  /* in one pass */
    int64_t cell_count; /* that the drawn layers store */
};

/* The world and the images must outlive the scene. NULL on failure. */
struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err);
void scene_free(struct scene *scene); /* accepts NULL */
