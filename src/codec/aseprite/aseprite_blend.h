/* aseprite_blend.h: Aseprite's blend modes. They work on straight alpha and round as Aseprite
 * does, so they share nothing with Tiled's, which work on premultiplied pixels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* These are in the order of their numbers in a file. */
enum aseprite_mode {
    ASEPRITE_NORMAL,
    ASEPRITE_MULTIPLY,
    ASEPRITE_SCREEN,
    ASEPRITE_OVERLAY,
    ASEPRITE_DARKEN,
    ASEPRITE_LIGHTEN,
    ASEPRITE_COLOR_DODGE,
    ASEPRITE_COLOR_BURN,
    ASEPRITE_HARD_LIGHT,
    ASEPRITE_SOFT_LIGHT,
    ASEPRITE_DIFFERENCE,
    ASEPRITE_EXCLUSION,
    ASEPRITE_HUE,
    ASEPRITE_SATURATION,
    ASEPRITE_COLOR,
    ASEPRITE_LUMINOSITY,
    ASEPRITE_ADDITION,
    ASEPRITE_SUBTRACT,
    ASEPRITE_DIVIDE,
    ASEPRITE_MODE_COUNT,
};

/* Returns `a` times `b`/255, rounded. Either may be negative. */
static inline int aseprite_multiply(int a, int b)
{
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* Draws the colours of `source` onto those of `out`. `opacity` is out of 255. */
void aseprite_blend_row(uint32_t *out, const uint32_t *source, size_t count,
                        enum aseprite_mode mode, int opacity);
