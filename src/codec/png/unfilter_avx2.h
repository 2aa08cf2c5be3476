/* unfilter_avx2.h: undoes the filters of many rows of colours at once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UNFILTER_GROUP_ROWS = 16 };

/* Undoes UNFILTER_GROUP_ROWS rows, whose filters must be valid, and reads all before it writes any.
 * `above` is the result for the row before. `scratch` starts zeroed, and serves one width. */
typedef void (*group_unfilter)(const unsigned char *rows, const uint32_t *above, size_t width,
                               size_t pixel_size, uint32_t *scratch, uint32_t *out);

/* NULL if the processor lacks AVX2. */
group_unfilter avx2_group_unfilter(void);
/* The size of its scratch, in pixels. */
size_t unfilter_group_room(size_t width);
