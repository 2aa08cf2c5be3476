/* color_map.h: the palette of an indexed image, and the stand-in colours that carry its indexes
 * through code that knows only colours.
 *
 * A stand-in is opaque, so drawing copies it unchanged. Its red is the index, and its green says
 * how the entry covers what lies below it. In a drawn picture, 0 is a pixel that nothing has
 * covered. */
#pragma once

#include "base/color.h"
#include "codec/format.h"

enum { PALETTE_CAPACITY = 256 };

struct color_map {
    uint32_t colors[PALETTE_CAPACITY]; /* Those from `count` on are 0. */
    size_t count;                      /* It is 0 for an image that has no palette. */
};

/* Readers give only plain and mixed stand-ins. The last two kinds stand for no entry at all. */
enum stand_in_kind {
    STAND_IN_PLAIN,
    STAND_IN_CLEAR,
    STAND_IN_TRANSLUCENT,
    STAND_IN_MIXED,
    STAND_IN_UNLISTED, /* Its index lies past the end of the palette. */
};

static inline uint32_t stand_in(size_t index, enum stand_in_kind kind)
{
    return rgba((uint32_t)index, kind, 0, 255);
}

static inline unsigned char stand_in_index(uint32_t pixel)
{
    return (unsigned char)channel_of(pixel, 0);
}

static inline enum stand_in_kind stand_in_kind(uint32_t pixel)
{
    return (enum stand_in_kind)channel_of(pixel, 1);
}

/* Lays one stand-in over another. Either may be 0. */
uint32_t stand_in_over(uint32_t source, uint32_t below);

/* For a reader: moves the first `count` colours of its table into `map`, and fills the whole table
 * with plain stand-ins. It does nothing if `map` is NULL. */
void color_map_take(struct color_map *map, uint32_t table[PALETTE_CAPACITY], size_t count);
/* The stand-in whose kind suits that entry. */
uint32_t color_map_stand_in(const struct color_map *map, size_t index);
/* The index of a pixel that nothing covers: that of the first transparent entry, or else 0. */
unsigned char color_map_empty_index(const struct color_map *map);
/* Gives the index of each pixel of a drawn picture. */
void stand_ins_to_indexes(const uint32_t *pixels, size_t count, unsigned char empty_index,
                          unsigned char *indexes);

/* The same map, with each entry of the colour `key` transparent. A key of 0 changes nothing. */
struct color_map color_map_keyed(const struct color_map *map, uint32_t key);
/* The map as a file of that format stores it. A BMP has no transparency. A GIF has at most one
 * transparent entry, and is padded with black to a power of two. */
struct color_map color_map_as_stored(const struct color_map *map, enum image_format format);
bool color_maps_equal(const struct color_map *a, const struct color_map *b);
