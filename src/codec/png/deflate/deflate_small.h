/* deflate_small.h: compresses bands as deflate.h does, but slower and smaller. */
#pragma once

#include "codec/png/deflate/band.h"

/* Belongs to one thread. What it gives depends on the band alone. */
struct small_deflater;

/* To be released with free(). */
struct small_deflater *small_deflater_new(void);

/* Returns the compressed size. `out` has deflate_room(), and `last` ends the stream. */
size_t small_deflate_band(struct small_deflater *deflater, const struct band *band, bool last,
                          unsigned char *out);
