/* sprite.h: a tile or image made ready to draw: cut out, keyed, tinted, faded and turned, stored
 * contiguously, with the parts of each row that can be skipped or copied marked. */
#pragma once

#include "base/memory.h"
#include "codec/decode.h"
#include "geometry/geometry.h"

enum { SPRITE_TRANSPOSE = 1, SPRITE_MIRROR_X = 2, SPRITE_MIRROR_Y = 4 }; /* done in this order */
enum { TINT_ONE = 1 << 16 };

/* All that makes a sprite. It has no padding, since it is the key of a cache. */
struct sprite_recipe {
    const struct bitmap *bitmap; /* of an image store */
    struct rect part;            /* what lies outside the bitmap is transparent */
    struct position copies;      /* side by side; at least 1 */
    uint32_t tint[4];            /* R, G, B and A, out of TINT_ONE */
    uint32_t color_key;          /* 0 if none */
    uint16_t opacity;            /* out of 255 */
    uint16_t flips;
};

struct sprite_row {
    int32_t start, end; /* all outside is transparent */
    bool opaque;        /* from start to end */
};

struct sprite {
    int64_t width, height;
    const uint32_t *pixels;
    const struct sprite_row *rows;
    struct rect content; /* all outside is transparent */
    bool opaque;         /* all of `content` */
    uint64_t serial;     /* tells the sprites of one cache apart */

    /* These tell whether it can keep a palette. The bitmap's pixels may be gone. */
    const struct bitmap *bitmap;
    uint32_t color_key;
    bool is_tinted, is_faded;
    bool has_special_stand_ins; /* Some are neither plain nor 0, so they cannot just be copied. */
};

struct sprite_cache;

/* The cache and its sprites live in `arena`. */
struct sprite_cache *sprite_cache_new(struct arena *arena);
const struct sprite *sprite_cache_get(struct sprite_cache *cache,
                                      const struct sprite_recipe *recipe);
