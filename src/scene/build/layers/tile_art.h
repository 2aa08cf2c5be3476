/* tile_art.h: from a gid to a stamp, for cells and tile objects alike. */
#pragma once

#include "scene/build/builder.h"

struct tile_art {
    uint32_t gid;
    const struct tileset *tileset; /* This is NULL if the gid belongs to none. */
    const struct tile *tile;       /* This is NULL if the tileset has no entry for the tile. */
    const struct bitmap *bitmap;   /* This is NULL if the art is missing. */
    uint32_t color_key;
    struct rect part;  /* This part of the bitmap shows at the scene's moment. */
    struct point size; /* The tile itself has this size, and its frames are fitted to it. */
};

/* Returns false if the art is missing. `art` is filled in even then, and is drawn as a marker. */
bool tile_art_find(struct builder *builder, const struct tileset_list *tilesets, uint32_t gid,
                   struct tile_art *art, struct error *cause);
/* Makes a stamp of the art in a box of `size`. `placement` takes the box's top-left to the canvas.
 */
struct stamp tile_art_stamp(struct builder *builder, const struct layer_place *place,
                            const struct tile_art *art, struct point size, struct affine placement,
                            double opacity);
/* Returns where the art's middle is in such a box. Its tileset's offset may put that outside. */
struct point tile_art_middle(const struct layer_place *place, const struct tile_art *art,
                             struct point size);
/* Makes one stamp of the tile's collision shapes, placed as tile_art_stamp() places the art. */
struct stamp tile_art_collision(struct builder *builder, const struct layer_place *place,
                                const struct tile_art *art, struct point size,
                                struct affine placement);
