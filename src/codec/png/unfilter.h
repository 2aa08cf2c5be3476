/* unfilter.h: undoes the filter of one row of a PNG. `row` starts with the filter's number, and
 * `above` is the result for the row before, or zeros. Both return false for an unknown filter. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For pixels of 3 or 4 bytes, which become colours. One byte past an RGB row is read. `out` may
 * overlap `row`, if it never catches up with it. */
bool png_unfilter_colors(const unsigned char *row, const uint32_t *above, size_t width,
                         size_t pixel_size, uint32_t *out);
/* For pixels of at most one byte. */
bool png_unfilter_bytes(const unsigned char *row, const unsigned char *above, size_t size,
                        unsigned char *out);
