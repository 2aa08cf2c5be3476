/* png_rows.h: reads a PNG of any size and kind row by row, in memory that follows its width.
 * Samples are taken as stored, without gamma, and 16 bits are rounded to 8. Damage that may have
 * changed a pixel is an error. Other flaws, such as a stray tRNS, pass as they do in Tiled.
 * A reader belongs to one thread at a time. After a failure, only png_rows_free() is valid. */
#pragma once

#include "base/error.h"
#include "codec/palette/color_map.h"
#include "files/byte_source.h"
#include "geometry/geometry.h"

enum png_checksums {
    PNG_ALL_CHECKSUMS,   /* A stored picture, such as a golden, must be flawless. */
    PNG_PIXEL_CHECKSUMS, /* In a source image, only those that protect pixels count. */
};

struct png_rows;

bool file_starts_as_png(struct byte_source *source);
/* Borrows a source that can seek, and gives the image's size. Returns NULL on failure. */
struct png_rows *png_rows_new(struct byte_source *source, enum png_checksums checksums,
                              struct position *size, struct error *err);
void png_rows_free(struct png_rows *rows); /* accepts NULL */

/* Before the first row: if the file is indexed, puts its palette in `map`, and has the rows hold
 * stand-ins. It does nothing if `map` is NULL. */
void png_rows_give_indexes(struct png_rows *rows, struct color_map *map);
/* The colours of the next row. Reading the last one also checks the rest of the file. */
bool png_rows_next(struct png_rows *rows, uint32_t *colors, struct error *err);
