/* Sprites that are stretched or turned: each pixel looks up where its centre falls. */
#include "base/color.h"
#include "raster/brush.h"

#include <math.h>

/* Just short of the middle, so that a centre on a boundary takes the side up and to the left, and
 * neighbours that share an edge neither overlap nor part. */
#define CENTER (0.5 - 0x1p-20)

/* Channels in 16-bit lanes. */
static inline uint64_t widen(uint32_t pixel)
{
    return (pixel | (uint64_t)pixel << 24) & 0x00ff00ff00ff00ffU;
}

/* `share` of `b`, out of 256. */
static inline uint64_t mix_wide(uint64_t a, uint64_t b, uint64_t share)
{
    return (a * (256 - share) + b * share + 0x0080008000800080U) >> 8 & 0x00ff00ff00ff00ffU;
}

/* `at` is within the sprite. */
static inline uint32_t interpolate(const struct sprite *sprite, struct point at)
{
    int64_t x = clamp64((int64_t)(at.x * 256 + 0.5) - 128, 0, (sprite->width - 1) * 256);
    int64_t y = clamp64((int64_t)(at.y * 256 + 0.5) - 128, 0, (sprite->height - 1) * 256);
    uint64_t across = (uint64_t)x & 255, down = (uint64_t)y & 255;
    const uint32_t *upper = sprite->pixels + (y >> 8) * sprite->width + (x >> 8);
    const uint32_t *lower = upper + (down ? sprite->width : 0);
    uint64_t mixed = mix_wide(mix_wide(widen(upper[0]), widen(upper[across > 0]), across),
                              mix_wide(widen(lower[0]), widen(lower[across > 0]), across), down);
    return (uint32_t)(mixed | mixed >> 24);
}

static inline uint32_t sample(const struct brush *brush, const struct sprite *sprite,
                              struct point at)
{
    return brush->interpolate ? interpolate(sprite, at)
                              : sprite->pixels[(int64_t)at.y * sprite->width + (int64_t)at.x];
}

/* Soft edges only add a fringe outside the hard edge, so they cannot open a seam. Edges that run
 * along the pixels get half as much, and thus none where they fall between two. */
static uint32_t sample_fringe(const struct brush *brush, const struct sprite *sprite,
                              struct affine inverse, struct point at)
{
    struct point inside = {fmin(fmax(at.x, 0), (double)sprite->width - 0x1p-10),
                           fmin(fmax(at.y, 0), (double)sprite->height - 0x1p-10)};
    double across = fabs(at.x - inside.x) / sqrt(inverse.xx * inverse.xx + inverse.xy * inverse.xy);
    double down = fabs(at.y - inside.y) / sqrt(inverse.yx * inverse.yx + inverse.yy * inverse.yy);
    double coverage = (inverse.xx * inverse.xy == 0 ? 0.5 : 1) - fmax(across, down);
    return coverage > 0 ? pixel_scale(sample(brush, sprite, inside), (uint32_t)(255 * coverage))
                        : 0;
}

void brush_warp(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    const struct sprite *sprite = stamp->sprite;
    struct point size = {(double)sprite->width, (double)sprite->height};
    struct rect area = patch->area;
    struct affine inverse;
    if (!affine_invert(stamp->transform, &inverse))
        return;
    for (int64_t y = area.top; y < area.bottom; y++) {
        struct point row_start = affine_apply(inverse, (struct point){CENTER, (double)y + CENTER});
        for (int64_t x = area.left; x < area.right; x++) {
            struct point at = {row_start.x + (double)x * inverse.xx,
                               row_start.y + (double)x * inverse.yx};
            uint32_t pixel = 0;
            if (at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y)
                pixel = sample(brush, sprite, at);
            else if (brush->soft_edges)
                pixel = sample_fringe(brush, sprite, inverse, at);
            brush->row[x - area.left] = pixel;
        }
        brush_apply_row(brush, stamp, surface_at(patch, area.left, y), rect_width(area));
    }
}
