/* color.h: 8-bit RGBA in one word, red in the lowest byte and so first in memory.
 * A "color" has straight alpha; a "pixel" is premultiplied. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels and cells are little-endian");

#define COLOR_OPAQUE 0xff000000U /* the alpha bits; by itself, black */
#define COLOR_WHITE 0xffffffffU

static inline uint32_t rgba(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return red | green << 8 | blue << 16 | alpha << 24;
}

/* Channel 0 is red, and 3 is alpha. */
static inline uint32_t channel_of(uint32_t value, int channel)
{
    return value >> 8 * channel & 0xff;
}

static inline uint32_t alpha_of(uint32_t value)
{
    return value >> 24;
}

static inline uint32_t with_alpha(uint32_t color, uint32_t alpha)
{
    return (color & ~COLOR_OPAQUE) | alpha << 24;
}

/* Multiplies all four channels by `factor`/255, rounding to nearest. */
static inline uint32_t pixel_scale(uint32_t pixel, uint32_t factor)
{
    const uint32_t lanes = 0x00ff00ff, half = 0x00800080;
    uint32_t even = (pixel & lanes) * factor + half, odd = (pixel >> 8 & lanes) * factor + half;
    return ((even + (even >> 8 & lanes)) >> 8 & lanes) | ((odd + (odd >> 8 & lanes)) & ~lanes);
}

static inline uint32_t pixel_over(uint32_t source, uint32_t below)
{
    return source + pixel_scale(below, 255 - alpha_of(source));
}

static inline uint32_t premultiply(uint32_t color)
{
    return pixel_scale(color | COLOR_OPAQUE, alpha_of(color));
}

static inline uint32_t unpremultiply(uint32_t pixel)
{
    uint32_t alpha = alpha_of(pixel), color = pixel & COLOR_OPAQUE;
    if (alpha == 0 || alpha == 255)
        return pixel;
    for (int channel = 0; channel < 3; channel++)
        color |= (channel_of(pixel, channel) * 255 + alpha / 2) / alpha << 8 * channel;
    return color;
}

/* This converts to or from 0xAARRGGBB. */
static inline uint32_t swap_red_and_blue(uint32_t value)
{
    return (value & 0xff00ff00) | (value >> 16 & 0xff) | (value & 0xff) << 16;
}

/* Reads #RGB, #RRGGBB, #AARRGGBB or an SVG colour name. Leaves `color` alone if it cannot. */
bool color_parse(const char *text, uint32_t *color);
/* This reads the same, but the '#' may be left out. */
bool color_parse_loosely(const char *text, uint32_t *color);
