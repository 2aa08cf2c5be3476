/* color_table.h: counts the colours of some pictures, and chooses one palette for them all.
 * The choice does not depend on which tally saw what. */
#pragma once

#include "codec/palette/color_set.h"

/* A tally counts colours. It belongs to one thread. */
struct color_tally;

struct color_table {
    /* In a chosen palette, transparent black is the first, unless the pictures lack it and need all
     * the room. */
    struct color_set set;
    bool shows_clear;          /* The pictures have transparent black. */
    unsigned char *nearest;    /* It has each bin's index, or is NULL if the palette is exact. */
    bool is_kept;              /* It is an image's own palette, and the pictures hold stand-ins. */
    unsigned char clear_index; /* Transparent black has this index. */
};

/* With `quantizes` there may be any number of colours, each opaque or transparent black. */
struct color_tally *color_tally_new(bool quantizes);
void color_tally_add(struct color_tally *tally, const uint32_t *colors, size_t count);
/* Adds `other` to `tally`, and frees it. Accepts a NULL `other`. */
void color_tally_absorb(struct color_tally *tally, struct color_tally *other);
void color_tally_free(struct color_tally *tally); /* accepts NULL */

/* Returns NULL if there are too many colours and the tally does not quantize. */
struct color_table *color_table_new(struct color_tally *tally);
/* Makes a table of exactly these colours, in their order. */
struct color_table *color_table_of_map(const struct color_map *map);
void color_table_free(struct color_table *palette); /* accepts NULL */
/* Each colour must have been tallied, or be the palette's first. Safe on several threads. */
void color_table_index(struct color_table *palette, const uint32_t *colors, size_t count,
                       unsigned char *indexes);

static inline bool color_table_has_clear(const struct color_table *palette)
{
    return !alpha_of(palette->set.colors[palette->clear_index]);
}
