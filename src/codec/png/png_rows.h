/* png_rows.h: reads a PNG of any size and kind row by row, in memory that follows its width.
 * Samples are taken as stored, without gamma, and 16 bits are rounded to 8. Damage that may have
 * changed a pixel is an error. Other flaws, such as a stray tRNS, pass as they do in Tiled.
 * A reader belongs to one thread at a time. After a failure, only png_rows_free() is valid. */
#pragma once

#include "base/error.h"
#include "files/byte_source.h"
#include "geometry/geometry.h"

#include <stddef.h>

struct png_rows;

bool file_starts_as_png(struct byte_source *source);
/* For a stored picture, such as a golden, in which every checksum must be right. Borrows a
 * source that can seek, and gives the image's size. NULL on failure. */
struct png_rows *png_rows_new(struct byte_source *source, struct position *size, struct error *err);
/* The same for a source image, which it borrows. Only the checksums that guard pixels count. */
struct png_rows *png_rows_from_memory(const unsigned char *data, size_t data_size,
                                      struct position *size, struct error *err);
void png_rows_free(struct png_rows *rows); /* accepts NULL */

/* The colours of the next row. Reading the last one also checks the rest of the file. */
bool png_rows_next(struct png_rows *rows, uint32_t *colors, struct error *err);
