/* The modes are those of the W3C's "Compositing and Blending", and three more. */
#include "codec/aseprite/aseprite_blend.h"

#include "base/color.h"

#include <math.h>
#include <stdlib.h>

static int channel(uint32_t color, int index)
{
    return (int)channel_of(color, index);
}

static int alpha(uint32_t color)
{
    return (int)alpha_of(color);
}

/* The result is out of 255, and no more than that. Nothing divided by nothing is nothing. */
static int quotient(int dividend, int divisor)
{
    if (!dividend)
        return 0;
    return dividend >= divisor ? 255 : (dividend * 255 + divisor / 2) / divisor;
}

static int screen(int below, int above)
{
    return below + above - aseprite_multiply(below, above);
}

static int hard_light(int lit, int light)
{
    return light < 128 ? aseprite_multiply(lit, 2 * light) : screen(lit, 2 * light - 255);
}

static int soft_light(int below, int above)
{
    double base = below / 255.0, strength = 2 * (above / 255.0) - 1;
    double brightest = base <= 0.25 ? ((16 * base - 12) * base + 4) * base : sqrt(base);
    double room = strength <= 0 ? base * (1 - base) : brightest - base;
    return (int)((base + strength * room) * 255 + 0.5);
}

static int mix_channel(enum aseprite_mode mode, int below, int above)
{
    switch (mode) {
    case ASEPRITE_MULTIPLY:
        return aseprite_multiply(below, above);
    case ASEPRITE_SCREEN:
        return screen(below, above);
    case ASEPRITE_OVERLAY:
        return hard_light(above, below);
    case ASEPRITE_DARKEN:
        return below < above ? below : above;
    case ASEPRITE_LIGHTEN:
        return below > above ? below : above;
    case ASEPRITE_COLOR_DODGE:
        return quotient(below, 255 - above);
    case ASEPRITE_COLOR_BURN:
        return 255 - quotient(255 - below, above);
    case ASEPRITE_HARD_LIGHT:
        return hard_light(below, above);
    case ASEPRITE_SOFT_LIGHT:
        return soft_light(below, above);
    case ASEPRITE_DIFFERENCE:
        return abs(below - above);
    case ASEPRITE_EXCLUSION:
        return below + above - 2 * aseprite_multiply(below, above);
    case ASEPRITE_ADDITION:
        return below + above < 255 ? below + above : 255;
    case ASEPRITE_SUBTRACT:
        return below > above ? below - above : 0;
    case ASEPRITE_DIVIDE:
        return quotient(below, above);
    default:
        return above;
    }
}

/* Red, green and blue each run from 0 to 1. */
struct shade {
    double channels[3];
};

static struct shade shade_of(uint32_t color)
{
    return (struct shade){
        {channel(color, 0) / 255.0, channel(color, 1) / 255.0, channel(color, 2) / 255.0}};
}

static double lowest(struct shade shade)
{
    return fmin(shade.channels[0], fmin(shade.channels[1], shade.channels[2]));
}

static double highest(struct shade shade)
{
    return fmax(shade.channels[0], fmax(shade.channels[1], shade.channels[2]));
}

static double luminosity(struct shade shade)
{
    return 0.3 * shade.channels[0] + 0.59 * shade.channels[1] + 0.11 * shade.channels[2];
}

/* Aseprite departs from the standard where two channels tie for the lowest and are red and green,
 * or green and blue: the first of them keeps its value. Art is made to look right that way. */
static struct shade with_saturation_of(struct shade shade, struct shade model)
{
    double low = lowest(shade), range = highest(shade) - low;
    double wanted = highest(model) - lowest(model);
    struct shade result;
    for (int i = 0; i < 3; i++)
        result.channels[i] = range > 0 ? (shade.channels[i] - low) * wanted / range : 0;
    if (shade.channels[0] == low && shade.channels[1] == low)
        result.channels[0] = low;
    else if (shade.channels[1] == low && shade.channels[2] == low)
        result.channels[1] = low;
    return result;
}

/* Channels that leave their range are brought back by moving the colour towards grey. */
static struct shade with_luminosity_of(struct shade shade, struct shade model)
{
    double shift = luminosity(model) - luminosity(shade);
    for (int i = 0; i < 3; i++)
        shade.channels[i] += shift;
    double grey = luminosity(shade), low = lowest(shade), high = highest(shade);
    for (int i = 0; i < 3; i++) {
        double *value = &shade.channels[i];
        if (low < 0 && low < grey)
            *value = grey + (*value - grey) * grey / (grey - low);
        if (high > 1 && high > grey)
            *value = grey + (*value - grey) * (1 - grey) / (high - grey);
    }
    return shade;
}

static struct shade mix_shades(enum aseprite_mode mode, struct shade below, struct shade above)
{
    switch (mode) {
    case ASEPRITE_HUE:
        return with_luminosity_of(with_saturation_of(above, below), below);
    case ASEPRITE_SATURATION:
        return with_luminosity_of(with_saturation_of(below, above), below);
    case ASEPRITE_COLOR:
        return with_luminosity_of(above, below);
    default:
        return with_luminosity_of(below, above);
    }
}

/* What the mode makes of two opaque colours. */
static void mix_colors(enum aseprite_mode mode, uint32_t below, uint32_t above, int mixed[3])
{
    if (mode >= ASEPRITE_HUE && mode <= ASEPRITE_LUMINOSITY) {
        struct shade shade = mix_shades(mode, shade_of(below), shade_of(above));
        for (int i = 0; i < 3; i++)
            mixed[i] = (int)(255 * fmin(fmax(shade.channels[i], 0), 1));
    } else {
        for (int i = 0; i < 3; i++)
            mixed[i] = mix_channel(mode, channel(below, i), channel(above, i));
    }
}

/* `coverage` is the alpha of `above`, with the opacity applied. Neither colour is clear. */
static uint32_t blend(enum aseprite_mode mode, uint32_t below, uint32_t above, int coverage)
{
    int overlap = aseprite_multiply(alpha(below), coverage);
    int total = alpha(below) + coverage - overlap;
    int mixed[3];
    mix_colors(mode, below, above, mixed);
    uint32_t color = (uint32_t)total << 24;
    for (int i = 0; i < 3; i++) {
        int base = channel(below, i);
        int value = base + (channel(above, i) - base) * coverage / total;
        int blended = base + (mixed[i] - base) * coverage / total;
        /* The mode shows only as far as there is something below. Aseprite fades to it twice. */
        value += aseprite_multiply(blended - value, alpha(below));
        value += aseprite_multiply(blended - value, overlap);
        color |= (uint32_t)value << 8 * i;
    }
    return color;
}

void aseprite_blend_row(uint32_t *out, const uint32_t *source, size_t count,
                        enum aseprite_mode mode, int opacity)
{
    for (size_t i = 0; i < count; i++) {
        int coverage = aseprite_multiply(alpha(source[i]), opacity);
        if (!coverage)
            continue;
        if (!alpha(out[i]) || (coverage == 255 && mode == ASEPRITE_NORMAL))
            out[i] = with_alpha(source[i], (uint32_t)coverage);
        else
            out[i] = blend(mode, out[i], source[i], coverage);
    }
}
