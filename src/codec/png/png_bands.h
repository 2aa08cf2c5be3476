/* png_bands.h: reads the rows of a PNG that is made as ours are, several times as fast as libpng.
 * In such a file each chunk of pixels is a band of whole rows that needs no other, so libdeflate
 * can inflate it. Anything else, damage included, only makes the reader give up. */
#pragma once

#include "files/byte_source.h"
#include "geometry/geometry.h"

/* What the chunks before the pixels say. The file is not interlaced. */
struct png_bands_layout {
    struct position size;
    size_t channels;         /* 3 or 4 bytes, or else 1 index */
    int depth;               /* bits for each of those */
    const uint32_t *palette; /* borrowed */
    int64_t offset;          /* of the first chunk of pixels */
};

struct png_bands;

/* Borrows a source that can seek. */
struct png_bands *png_bands_new(struct byte_source *source, struct png_bands_layout layout);
void png_bands_free(struct png_bands *bands); /* accepts NULL */

/* Gives the colours of the next row, or returns false to give up. The last row is given only if
 * the whole file is flawless. */
bool png_bands_next(struct png_bands *bands, uint32_t *colors);
