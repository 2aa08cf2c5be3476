/* filters.h: chooses one of PNG's row filters for a band, and applies it.
 * Pixel art repeats exactly, which a filter would hide. Painted art seldom does, and its
 * neighbouring pixels are close, which only a filter can use. */
#pragma once

#include "codec/png/deflate/deflate.h"

enum { FILTER_LEAD_ROWS = 2 };

/* Returns the band that `plain` gives under `filter`, with its rows at `out`. To stay in cache,
 * they may overwrite the plain ones, if they start FILTER_LEAD_ROWS before them. FILTER_NONE works
 * in place, and leaves `out` alone. */
struct band filter_band(const struct band *plain, enum row_filter filter, unsigned char *out);

/* Returns the bytes of scratch that a sample of so many pixels needs. */
size_t filter_choice_room(size_t sample_pixels);
/* Tries each filter on a sample of the band. `sample_pixels` is a multiple of 64. */
enum row_filter choose_filter(struct deflater *deflater, const struct band *plain,
                              size_t sample_pixels, unsigned char *scratch);
