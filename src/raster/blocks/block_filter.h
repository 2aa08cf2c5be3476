/* block_filter.h: shrinks a picture by the area filter at any scale, with work that follows its
 * stacks and its output more than its canvas. It gives exactly the pixels of the general path. */
#pragma once

#include "raster/picture_private.h"

/* Borrows the picture, whose index must be built. It returns NULL unless the picture is shrunk by
 * the area filter, at a scale whose weights the kernels can hold. */
struct block_filter *block_filter_new(struct picture *picture);
void block_filter_free(struct block_filter *filter); /* accepts NULL */

/* Fills `area` as the picture's source does. */
void block_filter_fill(struct block_filter *filter, int worker, struct rect area,
                       unsigned char *out, size_t stride);
