#include "raster/kernels.h"

#include "base/color.h"

#include <stdlib.h>
#include <string.h>

static void copy(uint32_t *out, const uint32_t *source, size_t count)
{
    memcpy(out, source, count * sizeof *out);
}

static void over(uint32_t *restrict out, const uint32_t *restrict source, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixel_over(source[i], out[i]);
}

static void blit(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite, struct rect part)
{
    blit_rows(out, stride, sprite, part, copy, over);
}

static void accumulate(uint32_t *restrict sums, const uint32_t *restrict pixels, size_t count,
                       uint32_t weight)
{
    const unsigned char *channels = (const unsigned char *)pixels;
    for (size_t i = 0; i < 4 * count; i++)
        sums[i] += channels[i] * weight;
}

static void pack_rgb(unsigned char *restrict out, const uint32_t *restrict pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(out + 3 * i, &pixels[i], 3);
}

static void pack_rgba(unsigned char *restrict out, const uint32_t *restrict pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t color = unpremultiply(pixels[i]);
        memcpy(out + 4 * i, &color, 4);
    }
}

const struct kernels portable_kernels = {over, blit, accumulate, pack_rgb, pack_rgba};

const struct kernels *chosen_kernels(void)
{
    const char *setting = getenv("TMRENDER_SIMD");
    const struct kernels *vector = setting && !strcmp(setting, "off") ? NULL : avx2_kernels();
    return vector ? vector : &portable_kernels;
}
