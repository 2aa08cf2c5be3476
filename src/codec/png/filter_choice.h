/* filter_choice.h: chooses a band's filter, by trying each on a sample of it.
 * Pixel art repeats exactly, which a filter would hide. Painted art seldom does, and its
 * neighbouring pixels are close, which only a filter can use. */
#pragma once

#include "codec/png/deflate/deflate.h"

/* Returns the bytes of scratch that a sample of so many pixels needs. */
size_t filter_choice_room(size_t sample_pixels);
/* `sample_pixels` is a multiple of 64. */
enum row_filter choose_filter(struct deflater *deflater, const struct band *plain,
                              size_t sample_pixels, unsigned char *scratch);
