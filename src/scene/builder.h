/* builder.h: what the parts that build a scene share. */
#pragma once

#include "scene/scene.h"

/* A tile object or glyph that stands on the isometric view. */
struct upright_stamp {
    double depth;
    size_t order;
    struct stamp stamp;
};

struct builder {
    struct scene *scene;
    const struct world *world;
    const struct scene_options *options;
    struct image_store *images;
    struct error *err;
    const struct chooser *chooser;
    struct sprite_cache *sprites;
    struct dictionary *shared_outlines;
    struct fonts *fonts;           /* NULL until there is text */
    struct position canvas_corner; /* in the world's pixels */
    LIST(struct pass) passes;
    LIST(struct upright_stamp) upright;
};

/* A layer that is drawn, and where. */
struct layer_site {
    const struct map *map;
    const struct layer *layer;
    struct grid grid;
    struct position origin; /* of the map, on the canvas */
};

/* The map's grid as the options have it. */
struct grid builder_grid(const struct builder *builder, const struct map *map);
/* Reports that the picture needs something that cannot be had. With `allow_missing` that is a
 * warning and the result is true. `place` is where in the layer, or "". */
bool builder_report_missing(struct builder *builder, const struct layer_site *site, int line,
                            const char *place, const struct error *cause);
/* The whole bitmap in the layer's tint, at its opacity times `opacity`. */
struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity);

/* canvas.c: sets the canvas, the projection, the scale and the output size. */
bool measure_canvas(struct builder *builder);

/* Each adds the layer's pass. */
bool add_tile_layer(struct builder *builder, const struct layer_site *site);
bool add_image_layer(struct builder *builder, const struct layer_site *site);
bool add_object_layer(struct builder *builder, const struct layer_site *site);

/* shapes.c: `placement` takes pixels round the object's origin, unturned, to the canvas. */
void add_shape(struct builder *builder, const struct layer_site *site, const struct object *object,
               struct affine placement, stamp_list *stamps);
