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

/* The palette of a scene that draws stand-ins (see codec/palette/color_map.h). */
struct kept_palette {
    struct color_map map;             /* Any colour key has made its entries transparent. */
    uint32_t shown[PALETTE_CAPACITY]; /* Those who want colours get these for the indexes. */
    unsigned char empty_index;
    uint32_t background;        /* It is a stand-in, or 0. */
    bool has_special_stand_ins; /* Unless it has, every pixel is plain or 0. */
};

struct scene {
    struct arena arena;
    struct view view;
    struct position zoom; /* working pixels to one of the view */
    enum filter filter;
    bool soft_edges;
    uint32_t background;             /* a pixel */
    const struct kept_palette *kept; /* It is NULL unless the scene keeps a palette. */

    /* The flat picture. Passes that need no more have a zoom of 1, and are enlarged together. */
    struct position flat_zoom;
    const struct pass *passes;
    size_t pass_count;
    const struct rect_index *pass_index; /* NULL if they are few */
    struct position period;              /* of the grid, in canvas pixels */

    /* What is drawn over the flat picture once it is projected. */
    const struct pass *view_passes;
    size_t view_pass_count;

    animated_tile_list animations; /* that the drawn layers use, each once */
    size_t max_items;              /* in one pass */
    int64_t cell_count;            /* that the drawn layers store */
};

/* The world and the images must outlive the scene. NULL on failure. */
struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err);
/* A scene of one rectangle of the output. It borrows all else from `whole`. */
struct scene *scene_new_part(const struct scene *whole, struct rect part);
void scene_free(struct scene *scene); /* accepts NULL */

/* The view and the animations that scene_new() would give, made in `arena`. It needs no tile's art,
 * unless the framing depends on that. Returns NULL on failure. */
const struct view *view_measure(struct arena *arena, const struct world *world,
                                const struct scene_options *options, struct image_store *images,
                                animated_tile_list *animations, struct error *err);

struct placed_object {
    size_t member; /* Its map has this place in the world. */
    const struct object *object;
    struct point middle; /* in output pixels */
    bool is_marker;
};

typedef LIST(struct placed_object) placed_object_list;

/* Lists in `arena`, in the order of the maps, the markers whose middles are in the picture. With
 * `named_too` it adds all other objects there that have a name, even those that are not drawn. */
bool view_place_objects(struct arena *arena, const struct world *world,
                        const struct scene_options *options, struct image_store *images,
                        bool named_too, placed_object_list *objects, struct error *err);

/* Fills `found`, which has room for all the passes, with those that may touch a part of the flat
 * canvas, in order. Returns how many. */
size_t scene_find_passes(const struct scene *scene, struct rect area, uint32_t *found);

/* The map's grid as the options have it. */
struct grid scene_grid(const struct scene_options *options, const struct map *map);
