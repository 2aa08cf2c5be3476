/* builder.h: what the steps that build a scene share. build.c gives their order. */
#pragma once

#include "scene/build/limits/art_budget.h"
#include "scene/scene.h"

struct builder {
    /* These are set at the start. All that is built lives in the arena. */
    struct arena *arena;
    const struct world *world;
    const struct scene_options *options;
    struct image_store *images;
    struct error *err;
    const struct layer_filter *layer_filter;
    struct art_budget *art_budget;

    /* These keep anything from being made twice. */
    struct sprite_cache *sprites;
    struct dictionary *shared_outlines, *listed_animations;
    struct fonts *fonts; /* This is NULL until there is text. */

    /* The steps that make the view set these. */
    struct view view;
    struct position canvas_corner; /* in the world's pixels */
    bool has_camera;
    struct point camera; /* on the flat canvas */
    animated_tile_list animations;

    /* The steps that make the passes add to these. */
    pass_list passes, view_passes;
    stamp_list upright; /* These tile objects, glyphs and sprites stand on the isometric view. */
    /* Overlays wait here to go on top: those of cells lie flat, and the others are in the view. */
    pass_list cell_overlays;
    stamp_list item_overlays;
    int64_t cell_count;
    bool has_roof;
    bool met_damaged_art; /* The build failed without a message, and must start again. */
};

/* This is a layer, with where and how strongly it is drawn. */
struct layer_place {
    size_t member; /* The map has this place in the world. */
    const struct map *map;
    const struct layer *layer;
    struct grid grid;
    /* The map's origin lies at `map_origin` on the canvas. Parallax moves it to `origin` for this
     * layer. */
    struct position map_origin, origin;
    double opacity;
};

/* Fails if the options select no layer that can be drawn. Release the builder either way. */
bool builder_start(struct builder *builder, struct arena *arena, const struct world *world,
                   const struct scene_options *options, struct image_store *images,
                   struct error *err);
/* Frees what is not in the arena. */
void builder_release(struct builder *builder);

/* Returns the place of a map itself, which has no layer. */
struct layer_place builder_map_place(const struct builder *builder, size_t member);
/* Moves `place`, which starts zeroed, to the next layer of the world. Returns false after the last.
 * It visits every layer and group, and leaves the opacity at 1. */
bool builder_next_layer(const struct builder *builder, struct layer_place *place);
/* Does the same, but visits only the layers that are drawn, and sets their opacity. */
bool builder_next_drawn_layer(const struct builder *builder, struct layer_place *place);

/* Decides whether the builder's error, which is about something missing, ends the build. With
 * `allow_missing` it becomes a warning and the result is true. */
bool builder_tolerate_missing(struct builder *builder);
/* Makes `cause` the builder's error, says where it arose, and ends as builder_tolerate_missing().
 * `where` is the spot in the layer, such as ", object 3", or is empty. */
bool builder_report_missing(struct builder *builder, const struct layer_place *place, int line,
                            const char *where, const struct error *cause);

/* Makes a source for the place's layer, or for an object or a gid in it. The caller sets sort_y. */
struct stamp_source *builder_new_source(struct builder *builder, const struct layer_place *place,
                                        const struct object *object, uint32_t gid);
/* Makes a pass of the stamps, and takes over their list. */
struct pass builder_item_pass(struct builder *builder, stamp_list stamps);
/* Puts a pass that is in the view's coordinates over all that is there so far. */
void builder_add_view_pass(struct builder *builder, struct pass pass);
/* Adds a stamp that is placed in the view. It goes into `stamps`, unless the view is projected,
 * when it joins the upright ones. */
void builder_add_standing(struct builder *builder, struct stamp stamp, stamp_list *stamps);
struct fonts *builder_fonts(struct builder *builder);
