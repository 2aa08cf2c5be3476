/* builder.h: what the steps that build a scene share. build.c gives their order. */
#pragma once

#include "scene/scene.h"

struct art_budget;
struct name_placement;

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
    struct fonts *fonts; /* NULL until there is text */

    /* The steps that make the view set these. */
    struct view view;
    struct position canvas_corner; /* in the world's pixels */
    bool has_camera;
    struct point camera; /* on the flat canvas */
    animated_tile_list animations;

    /* The steps that make the passes add to these. */
    pass_list passes, view_passes;
    stamp_list upright; /* the tile objects, glyphs and sprites that stand on the isometric view */
    /* Overlays wait here to go on top: those of cells lie flat, and the others are in the view. */
    pass_list cell_overlays;
    stamp_list item_overlays;
    struct name_placement *name_placement; /* It is set only while names are listed. */
    int64_t cell_count;
    bool has_roof;
};

/* A layer, and where it is drawn. */
struct layer_site {
    const struct map *map;
    const struct layer *layer;
    struct grid grid;
    struct position map_origin; /* on the canvas */
    struct position origin;     /* the same, as parallax moves it for this layer */
    double opacity;
};

/* Fails if the options select no layer that can be drawn. Release the builder either way. */
bool builder_start(struct builder *builder, struct arena *arena, const struct world *world,
                   const struct scene_options *options, struct image_store *images,
                   struct error *err);
/* Frees what is not in the arena. */
void builder_release(struct builder *builder);

/* The site of the world's `number`th map itself, with no layer. */
struct layer_site builder_map_site(const struct builder *builder, size_t number);
/* The `origin` that the site has for its layer. */
struct position builder_layer_origin(const struct builder *builder, const struct layer_site *site);
/* Stops at the first layer for which `act` returns false. */
bool for_each_drawn_layer(struct builder *builder,
                          bool (*act)(struct builder *, const struct layer_site *));
/* With `allow_missing`, turns the builder's error into a warning and returns true. */
bool builder_excuse(struct builder *builder);
/* Reports that the picture needs something that cannot be had. With `allow_missing` that is a
 * warning and the result is true. `place` is where in the layer, or "". */
bool builder_report_missing(struct builder *builder, const struct layer_site *site, int line,
                            const char *place, const struct error *cause);
/* The whole bitmap at `opacity`, in the tint of `layer` unless that is NULL. */
struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity);
/* Of the site's layer, or of an object or a gid there. The caller sets its sort_y. */
struct stamp_source *builder_new_source(struct builder *builder, const struct layer_site *site,
                                        const struct object *object, uint32_t gid);
/* Makes a pass of the stamps, and takes over their list. */
struct pass builder_item_pass(struct builder *builder, stamp_list stamps);
/* Puts a pass that is in the view's coordinates over all that is there so far. */
void builder_add_view_pass(struct builder *builder, struct pass pass);
/* Adds a stamp that is placed in the view: to `stamps`, or else to the isometric view. */
void builder_add_standing(struct builder *builder, struct stamp stamp, stamp_list *stamps);
struct fonts *builder_fonts(struct builder *builder);
