/* pack_indexes.h: stores indexes into a small palette in fewer than 8 bits each. */
#pragma once

#include <stddef.h>

/* The fewest bits, of 1, 2, 4 and 8, that can index so many colours. */
int index_depth(size_t palette_size);

static inline size_t packed_indexes_size(size_t count, int depth)
{
    return (count * (size_t)depth + 7) / 8;
}

/* Packs indexes of 1, 2 or 4 bits from the top of each byte, and fills the last with zeros. `out`
 * may overlap them, if it does not start after them. */
void pack_indexes(const unsigned char *indexes, size_t count, int depth, unsigned char *out);
