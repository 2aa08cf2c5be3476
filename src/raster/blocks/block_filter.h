/* block_filter.h: shrinks a picture by the area filter at any scale. Its work depends more on the
 * stacks and the output than on the canvas. It gives exactly the pixels of the general path. */
#pragma once

#include "raster/picture_private.h"

/* Returns whether the area filter shrinks the scene, at a scale whose weights the kernels hold. */
bool block_filter_serves(const struct scene *scene);

/* Borrows the picture, whose scene it must serve, and whose index must be built. */
struct block_filter *block_filter_new(struct picture *picture);
void block_filter_free(struct block_filter *filter); /* accepts NULL */

/* Fills `area` as the picture's source does. */
void block_filter_fill(struct block_filter *filter, int worker, struct rect area,
                       unsigned char *out, size_t stride);
/* Does the same, but gives premultiplied pixels. */
void block_filter_draw(struct block_filter *filter, int worker, const struct surface *out);
