#include "raster/blend.h"

#include "base/color.h"
#include "codec/palette/color_map.h"

#include <math.h>

static inline float smaller(float a, float b)
{
    return a < b ? a : b;
}

static inline float hard_light(float s, float d)
{
    return s <= 0.5F ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
}

static inline float soft_light(float s, float d)
{
    if (s <= 0.5F)
        return d - (1 - 2 * s) * d * (1 - d);
    float lifted = d <= 0.25F ? ((16 * d - 12) * d + 4) * d : sqrtf(d);
    return d + (2 * s - 1) * (lifted - d);
}

static inline float color_dodge(float s, float d)
{
    if (d == 0)
        return 0;
    return s == 1 ? 1 : smaller(1, d / (1 - s));
}

static inline float color_burn(float s, float d)
{
    if (d == 1)
        return 1;
    return s == 0 ? 0 : 1 - smaller(1, (1 - d) / s);
}

/* Mixes one straight channel of the source, `s`, with that of the destination, `d`. All three run
 * from 0 to 1. */
static inline float mix(enum blend_mode mode, float s, float d)
{
    switch (mode) {
    case BLEND_MULTIPLY:
        return s * d;
    case BLEND_SCREEN:
        return s + d - s * d;
    case BLEND_OVERLAY:
        return hard_light(d, s);
    case BLEND_DARKEN:
        return smaller(s, d);
    case BLEND_LIGHTEN:
        return s > d ? s : d;
    case BLEND_COLOR_DODGE:
        return color_dodge(s, d);
    case BLEND_COLOR_BURN:
        return color_burn(s, d);
    case BLEND_HARD_LIGHT:
        return hard_light(s, d);
    case BLEND_SOFT_LIGHT:
        return soft_light(s, d);
    case BLEND_DIFFERENCE:
        return fabsf(s - d);
    case BLEND_EXCLUSION:
        return s + d - 2 * s * d;
    default:
        return s;
    }
}

static inline uint32_t blend_pixel(uint32_t source, uint32_t below, enum blend_mode mode,
                                   float fade)
{
    float source_alpha = (float)alpha_of(source);
    float below_alpha = (float)alpha_of(below);
    float both = source_alpha * below_alpha;
    uint32_t result = 0, alpha = 255;
    for (int channel = 3; channel >= 0; channel--) {
        float s = (float)channel_of(source, channel);
        float d = (float)channel_of(below, channel);
        float blended;
        if (mode == BLEND_ADD) {
            blended = smaller(255, s + d);
        } else {
            float mixed =
                channel == 3 || both == 0 ? 1 : mix(mode, s / source_alpha, d / below_alpha);
            blended =
                (s * (255 - below_alpha) + d * (255 - source_alpha) + both * mixed) * (1.0F / 255);
        }
        /* Rounding must not leave a colour above its alpha. */
        uint32_t value = (uint32_t)min64(lrintf(d + (blended - d) * fade), alpha);
        if (channel == 3)
            alpha = value;
        result |= value << 8 * channel;
    }
    return result;
}

void blend_row(uint32_t *out, const uint32_t *source, size_t count, enum blend_mode mode,
               uint32_t opacity)
{
    if (mode == BLEND_INDEXES) {
        for (size_t i = 0; i < count; i++)
            out[i] = stand_in_over(source[i], out[i]);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (source[i])
            out[i] = blend_pixel(source[i], out[i], mode, (float)opacity / 255);
}
