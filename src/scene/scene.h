/* scene.h: a world, the options and a moment, worked out into something that any number of
 * threads can draw. Building it does all that can fail; drawing it cannot.
 *
 * Things are composited in working pixels, a whole number (the zoom) to each pixel of the view. One
 * filter then gives the output. build/build.c lists the steps that make a scene. */
#pragma once

#include "assets/image_store.h"
#include "scene/pass.h"
#include "scene/scene_options.h"
#include "scene/view.h"

struct animated_tile {
    const struct tileset *tileset;
    const struct tile *tile;
};

typedef LIST(struct animated_tile) animated_tile_list;

/* A scene that keeps a palette draws stand-ins for its entries (see codec/palette/color_map.h). */
struct kept_palette {
    struct color_map map;             /* Any colour key has made its entries transparent. */
    uint32_t shown[PALETTE_CAPACITY]; /* Callers that want colours get these for the indexes. */
    unsigned char empty_index;
    uint32_t background;        /* This is a stand-in, or 0 for none. */
    bool has_special_stand_ins; /* If this is false, every pixel is a plain stand-in or 0. */
};

struct scene {
    struct arena arena;
    struct view view;
    struct position zoom; /* A pixel of the view is this many working pixels. */
    enum filter filter;
    bool soft_edges;
    uint32_t background;             /* This is premultiplied. */
    const struct kept_palette *kept; /* This is NULL unless the scene keeps a palette. */

    /* These passes draw the flat picture, which is composited at `flat_zoom`. Passes that need no
     * zoom have one of 1, and are enlarged together. */
    struct position flat_zoom;
    const struct pass *passes;
    size_t pass_count;
    const struct rect_index *pass_index; /* This is NULL if the passes are few. */
    struct position period;              /* The grid repeats after this many canvas pixels. */

    /* These passes are drawn over the flat picture once it is projected. */
    const struct pass *view_passes;
    size_t view_pass_count;

    animated_tile_list animations; /* Each one that the drawn layers use is listed once. */
    size_t max_items;              /* No pass of items has more stamps than this. */
    int64_t cell_count;            /* The drawn layers store this many cells. */
};

/* The world and the images must outlive the scene. Returns NULL on failure. */
struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err);
/* Makes a scene whose view can be narrowed. It borrows from `whole`, which must outlive it. */
struct scene *scene_new_copy(const struct scene *whole);
/* Gives the scene another view of the same canvas, at the same scale. Fails, and changes nothing,
 * if drawing that would pass the limit on work. `path` is the input to name. */
bool scene_change_view(struct scene *scene, const struct view *view, const char *path,
                       struct error *err);
void scene_free(struct scene *scene); /* accepts NULL */

struct placed_object {
    size_t member; /* Its map has this place in the world. */
    const struct layer *layer;
    const struct object *object;
    struct point middle; /* in output pixels */
};

typedef LIST(struct placed_object) placed_object_list;

/* These lists start empty, and either may be NULL. */
struct view_extras {
    animated_tile_list *animations;
    placed_object_list *objects; /* It gets all, drawn or not, in the order of maps and layers. */
};

/* Works out, in `arena`, the view and the extras that scene_new() would give. It needs no
 * tile's art, unless the framing depends on that. Returns NULL on failure. */
const struct view *view_measure(struct arena *arena, const struct world *world,
                                const struct scene_options *options, struct image_store *images,
                                struct view_extras extras, struct error *err);
/* Takes a view that is cropped to one object, and makes it the view of another. Unlike
 * view_measure(), it takes no longer on a larger world. A failure leaves the view as it was. */
bool view_move_to_object(struct view *view, const struct world *world,
                         const struct scene_options *options, struct image_store *images,
                         struct found_object found, struct error *err);

/* Fills `found`, which has room for all the passes, with those that may touch a part of the flat
 * canvas, in order. Returns how many. */
size_t scene_find_passes(const struct scene *scene, struct rect area, uint32_t *found);

/* Returns the map's grid, with the orientation and origin that the options ask for. */
struct grid scene_grid(const struct scene_options *options, const struct map *map);
