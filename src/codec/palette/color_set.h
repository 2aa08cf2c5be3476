/* color_set.h: numbers up to a palette's worth of colours, in the order in which they come.
 * It starts zeroed. Any number of threads may index colours that it already has. */
#pragma once

#include "codec/encode.h"

enum { COLOR_SET_SLOT_BITS = 12 };

struct color_set {
    uint32_t colors[PALETTE_CAPACITY];
    size_t count;
    /* This hash table is so sparse that the first slot tried is nearly always right. A slot holds a
     * colour, a bit that says that it is in use, and from bit 56 the colour's index. */
    uint64_t slots[1 << COLOR_SET_SLOT_BITS];
};

static inline uint32_t color_hash(uint32_t color, int bits)
{
    return color * 0x9e3779b1U >> (32 - bits);
}

/* The functions that add colours return false if there are too many. */

/* Gives each colour's index, adding those that are new. */
bool color_set_index(struct color_set *set, const uint32_t *colors, size_t count,
                     unsigned char *indexes);
bool color_set_add_all(struct color_set *set, const uint32_t *colors, size_t count);
bool color_set_add(struct color_set *set, uint32_t color);
bool color_set_merge(struct color_set *set, const struct color_set *other);
/* Numbers the colours anew by value, so their order no longer depends on how they came. That puts
 * transparent black first and opaque colours last. */
void color_set_sort(struct color_set *set);
