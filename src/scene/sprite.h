/* sprite.h: a tile or image made ready to draw: cut out, keyed, tinted, faded and turned, stored
 * contiguously, with the parts of each row that can be skipped or copied marked. */
#pragma once

#include "assets/image_store.h"
#include "base/memory.h"
#include "geometry/geometry.h"

/* Flips are applied in this order. */
enum { SPRITE_TRANSPOSE = 1, SPRITE_MIRROR_X = 2, SPRITE_MIRROR_Y = 4 };
enum { TINT_ONE = 1 << 16 };

/* A recipe holds all that makes a sprite. It has no padding, since it is the key of a cache. */
struct sprite_recipe {
    const struct bitmap *bitmap; /* This must have been reserved in the image store. */
    struct rect part;            /* Whatever of this lies outside the bitmap is transparent. */
    struct position copies; /* The part is repeated this often across and down, at least once. */
    uint32_t tint[4];       /* R, G, B and A, out of TINT_ONE */
    uint32_t color_key;     /* This colour becomes transparent, unless it is 0. */
    uint16_t opacity;       /* out of 255 */
    uint16_t flips;
};

struct sprite_row {
    int32_t start, end; /* Every pixel outside these is transparent. */
    bool opaque;        /* Every pixel between them is opaque. */
};

struct sprite {
    int64_t width, height;
    const uint32_t *pixels;
    const struct sprite_row *rows;
    struct rect content; /* Every pixel outside this is transparent. */
    bool opaque;         /* Every pixel inside it is opaque. */
    uint64_t serial;     /* This tells the sprites of one cache apart. */

    /* These tell whether it can keep a palette. The bitmap's pixels may be gone. */
    const struct bitmap *bitmap;
    uint32_t color_key;
    bool is_tinted, is_faded;
    bool has_special_stand_ins; /* Some are neither plain nor 0, so they cannot just be copied. */
};

struct sprite_cache;

/* The cache and its sprites live in `arena`. With `is_last`, no later cache is expected to need
 * the same images, so their pixels are not kept. */
struct sprite_cache *sprite_cache_new(struct arena *arena, struct image_store *images,
                                      bool is_last);
/* The sprite has its size at once, but nothing that depends on its pixels until the cache is
 * finished. */
const struct sprite *sprite_cache_get(struct sprite_cache *cache,
                                      const struct sprite_recipe *recipe);
/* Undoes one call that gave the sprite. If all are undone, it is not made, though its image is
 * still checked for damage. */
void sprite_release(const struct sprite *sprite);
/* Returns how many bytes finishing the cache will take. */
size_t sprite_cache_size(const struct sprite_cache *cache);
/* Decodes the images and makes the pixels of all the sprites, side by side. None may be asked for
 * afterwards. Returns false if an image proves to be damaged, which the store then knows. */
bool sprite_cache_finish(struct sprite_cache *cache);
