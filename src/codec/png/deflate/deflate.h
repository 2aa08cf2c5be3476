/* deflate.h: compresses bands that stand alone and join into one raw deflate stream. */
#pragma once

#include "base/memory.h"
#include "codec/png/deflate/band.h"

/* It belongs to one thread. What it gives depends on the band alone, and not on the processor. */
struct deflater;

/* The caller releases it with free(). */
struct deflater *deflater_new(void);

/* Appends the compressed band to `out`. `last` ends the stream. */
void deflate_band(struct deflater *deflater, const struct band *band, bool last, struct bytes *out);

struct deflate_estimate {
    size_t bits;
    size_t literal_words, matches;
};

/* Tells what deflate_band() would give, for about two thirds of its cost. */
struct deflate_estimate deflate_estimate(struct deflater *deflater, const struct band *band);
