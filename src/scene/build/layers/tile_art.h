/* tile_art.h: from a gid to a stamp, for cells and tile objects alike. */
#pragma once

#include "scene/build/builder.h"

struct tile_art {
    uint32_t gid;
    const struct tileset *tileset; /* NULL if the gid has none */
    const struct tile *tile;       /* NULL if it has no entry of its own */
    const struct bitmap *bitmap;   /* NULL if the art is missing */
    uint32_t color_key;
    struct rect part;  /* what shows now */
    struct point size; /* of the tile itself, which a frame is fitted to */
};

/* Has the images that `gid` needs decoded along with others. */
void tile_art_request(struct builder *builder, const struct tileset_list *tilesets, uint32_t gid);
/* False if it is missing. `art` is then still fit to give the marker. */
bool tile_art_find(struct builder *builder, const struct tileset_list *tilesets, uint32_t gid,
                   struct tile_art *art, struct error *cause);
/* The art drawn into a box of `size`. `placement` takes the box's top-left to the canvas. */
struct stamp tile_art_stamp(struct builder *builder, const struct layer_site *site,
                            const struct tile_art *art, struct point size, struct affine placement,
                            double opacity);
/* Where the middle of the art is in such a box, which its tileset's offset may take it out of. */
struct point tile_art_middle(const struct layer_site *site, const struct tile_art *art,
                             struct point size);
/* The collision shapes of the art's tile, placed likewise. */
struct stamp tile_art_collision(struct builder *builder, const struct layer_site *site,
                                const struct tile_art *art, struct point size,
                                struct affine placement);
