/* unfilter.h: undoes the filters of a PNG's rows, each of which starts with its filter's number.
 * The first two functions return false for an unknown filter. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For all the rows of an image whose pixels have 3 or 4 bytes, and become colours. One byte past
 * the last RGB row is read. `out` may overlap `rows`, if it never catches up with them. */
bool png_unfilter_colors(const unsigned char *rows, size_t width, size_t height, size_t pixel_size,
                         uint32_t *out);
/* For one row of pixels of at most one byte. `above` is the result for the row before, or zeros. */
bool png_unfilter_bytes(const unsigned char *row, const unsigned char *above, size_t size,
                        unsigned char *out);

enum { UNFILTER_GROUP_ROWS = 16 };

/* Undoes UNFILTER_GROUP_ROWS rows, whose filters must be valid, and reads all before it writes any.
 * `above` is the result for the row before. `scratch` starts zeroed, and serves one width. */
typedef void (*group_unfilter)(const unsigned char *rows, const uint32_t *above, size_t width,
                               size_t pixel_size, uint32_t *scratch, uint32_t *out);

/* The functions above use this. It is NULL if the processor lacks AVX2. */
group_unfilter avx2_group_unfilter(void);
/* The size of its scratch, in pixels. */
size_t unfilter_group_room(size_t width);
