/* piece_pixels.h: the loops that go over every pixel of a piece. */
#pragma once

#include "codec/palette/color_set.h"
#include "codec/palette/coverage.h"

enum coverage piece_coverage(const uint32_t *colors, size_t count);
/* Fills a square of half the side, whose rows are also `side` pixels apart. Each pixel there is the
 * mean of four, rounded to nearest. */
void piece_halve(const uint32_t *pixels, size_t side, uint32_t *half);
/* The same, but each is the top left one of the four, so nothing is mixed. */
void piece_subsample(const uint32_t *pixels, size_t side, uint32_t *half);
/* The same as color_set_index(), but faster on art that repeats. */
bool piece_index_colors(struct color_set *set, const uint32_t *colors, size_t count,
                        unsigned char *indexes);
