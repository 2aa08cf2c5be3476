/* thumbnail.h: a small copy of a picture, sampled from its rows on their way to an encoder. */
#pragma once

#include "codec/encode.h"

struct thumbnail;

/* Borrows the source, for its size, pixel format and palette. */
struct thumbnail *thumbnail_new(const struct pixel_source *source);
void thumbnail_free(struct thumbnail *thumbnail);

/* Takes an area that the source has filled. Threads may hand over different areas at once. */
void thumbnail_sample(struct thumbnail *thumbnail, struct rect area, const unsigned char *pixels,
                      size_t stride);
struct position thumbnail_size(const struct thumbnail *thumbnail);
/* Averages the samples, once the whole picture has passed. The colours belong to the thumbnail. */
const uint32_t *thumbnail_colors(struct thumbnail *thumbnail);
