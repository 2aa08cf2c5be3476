/* scene_options.h: all that shapes a picture, besides the world. All zero is the default.
 * Cells are counted on the grid of the world's first map, which runs on over the others. */
#pragma once

#include "assets/text/text.h"
#include "scene/selection.h"

enum filter { FILTER_AREA, FILTER_NEAREST, FILTER_SMOOTH };
enum bounds { BOUNDS_TILED, BOUNDS_MAP, BOUNDS_CONTENT };
enum origin { ORIGIN_TOP, ORIGIN_LEFT };

typedef LIST(struct position) cell_list;

/* The bounds give a picture, and at most one of the rest chooses the part that is shown. */
struct framing {
    enum bounds bounds;
    struct rect crop, crop_cells;
    const char *crop_object;  /* This selector is matched against names and classes. */
    size_t crop_match;        /* This counts from 1 among its matches, and 0 asks for the best. */
    struct position viewport; /* in output pixels */
    bool has_center;
    struct point center; /* in cells */
};

struct overlays {
    bool grid, coordinates, collision, names;
    cell_list highlights;
};

/* An image that stands on a cell. */
struct added_sprite {
    struct image_reference image;
    struct point cell;
    int32_t level;
};

struct scene_options {
    struct selection selection;

    /* The last of these five that is set gives the scale. */
    struct ratio scale;
    int64_t tile_size;
    struct position shrink_box; /* The picture shrinks to fit this. */
    struct position fit_box;    /* The picture is scaled up or down to fit this. */
    struct position fill_box;   /* The picture is scaled to cover this, and cut to it. */

    enum filter filter;
    bool soft_edges;
    bool isometric;
    bool overrides_orientation;
    enum orientation orientation;
    enum origin origin;
    struct framing framing;
    bool sorts_by_depth;
    LIST(struct added_sprite) sprites;
    cell_list revealed_cells;
    struct overlays overlays;
    struct project_classes project_classes;

    uint32_t background;
    bool map_background; /* The map's own colour is used in place of `background`. */
    /* The picture must be opaque. The background, or else the map's colour, is laid over white. */
    bool flatten;

    /* The scene draws stand-ins for a palette's entries, so its image store must give those. */
    bool keeps_palette;
    bool shows_indexes; /* With a kept palette, each index shows as its plain stand-in. */

    int64_t time; /* in milliseconds */
    bool allow_missing;
    /* The map serves as an image of another, so its errors leave the advice to that map's. */
    bool is_nested;
    /* No later scene is expected to need the same images, and only the window will be drawn. */
    bool is_last;
    const char *font_folder;
    struct shared_cache *font_cache; /* A session sets it. */
    struct path_observer font_observer;
    const struct warning_sink *warnings;
};
