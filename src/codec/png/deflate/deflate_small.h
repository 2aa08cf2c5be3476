/* deflate_small.h: compresses bands as deflate.h does, but slower and smaller. */
#pragma once

#include "base/memory.h"
#include "codec/png/deflate/band.h"

/* It belongs to one thread. What it gives depends on the band alone. */
struct small_deflater;

/* The caller releases it with free(). */
struct small_deflater *small_deflater_new(void);

/* Appends the compressed band to `out`. `last` ends the stream. */
void small_deflate_band(struct small_deflater *deflater, const struct band *band, bool last,
                        struct bytes *out);
