/* scene_options.h: all that shapes a picture, besides the world. All zero is the default.
 * Cells are counted on the grid of the world's first map, which runs on over the others. */
#pragma once

#include "assets/text/layout.h"
#include "scene/selection.h"

enum filter { FILTER_AREA, FILTER_NEAREST, FILTER_SMOOTH };
enum bounds { BOUNDS_TILED, BOUNDS_MAP, BOUNDS_CONTENT };
enum origin { ORIGIN_TOP, ORIGIN_LEFT };

typedef LIST(struct position) cell_list;

/* The bounds give a picture, and at most one of the rest chooses the part that is shown. */
struct framing {
    enum bounds bounds;
    struct rect crop, crop_cells;
    const char *crop_object; /* a selector of names and classes */
    size_t crop_match; /* Which of the objects that it matches, from 1; 0 asks for the best. */
    struct position viewport; /* output pixels */
    bool has_center;
    struct point center; /* a cell */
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
    struct ratio scale;
    int64_t tile_size;        /* beats `scale` */
    struct position fit_box;  /* The picture shrinks to fit it. It beats both. */
    struct position fill_box; /* The picture is scaled to cover it, and cut to it. It beats all. */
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
    bool map_background; /* the map's own colour beats `background` */
    uint32_t background;
    bool flatten;       /* the picture must be opaque: fall back to the map's colour, over white */
    bool keeps_palette; /* The scene draws stand-ins, and its images must come from a store of them.
                         */
    bool shows_indexes; /* With a kept palette, each index shows as its plain stand-in. */
    int64_t time;       /* ms */
    bool allow_missing;
    bool is_nested; /* the map is another's image, whose message gives the way out */
    const char *font_folder;
    struct path_observer font_observer;
    const struct warning_sink *warnings;
};
