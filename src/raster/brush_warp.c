/* Draws sprites that are stretched or turned. Each pixel looks up where its centre falls. */
#include "base/color.h"
#include "raster/brush_private.h"

#include <math.h>

/* This is just short of a pixel's middle, so that a centre on a boundary takes the side up and to
 * the left, and neighbours that share an edge neither overlap nor part. */
#define CENTER (0.5 - 0x1p-20)

static inline uint32_t sample(const struct brush *brush, const struct sprite *sprite,
                              struct point at)
{
    return brush->interpolate ? interpolate_pixel(sprite, at)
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
    bool is_axis_aligned = inverse.xx * inverse.xy == 0;
    double coverage = (is_axis_aligned ? 0.5 : 1) - fmax(across, down);
    if (coverage > 0)
        return pixel_scale(sample(brush, sprite, inside), (uint32_t)(255 * coverage));
    return 0;
}

static bool is_inside(struct sprite_line line, int64_t x)
{
    struct point at = sprite_line_at(line, x);
    return at.x >= 0 && at.y >= 0 && at.x < (double)line.sprite->width &&
           at.y < (double)line.sprite->height;
}

static void warp_row(struct brush *brush, const struct stamp *stamp, struct affine inverse,
                     const struct surface *patch, int64_t y)
{
    struct sprite_line line = {stamp->sprite,
                               affine_apply(inverse, (struct point){CENTER, (double)y + CENTER}),
                               {inverse.xx, inverse.yx}};
    /* A line enters and leaves the sprite once. */
    int64_t first = patch->area.left, end = patch->area.right;
    while (first < end && !is_inside(line, first))
        first++;
    while (first < end && !is_inside(line, end - 1))
        end--;
    int64_t left = brush->soft_edges ? patch->area.left : first;
    int64_t right = brush->soft_edges ? patch->area.right : end;
    if (brush->interpolate)
        brush->kernels->interpolate(brush->row + (first - left), line, first,
                                    (size_t)(end - first));
    else
        for (int64_t x = first; x < end; x++)
            brush->row[x - left] = sample(brush, line.sprite, sprite_line_at(line, x));
    /* Only soft edges leave any pixels between `left` and `right` that are outside the sprite. */
    for (int64_t x = left; x < first; x++)
        brush->row[x - left] = sample_fringe(brush, line.sprite, inverse, sprite_line_at(line, x));
    for (int64_t x = end; x < right; x++)
        brush->row[x - left] = sample_fringe(brush, line.sprite, inverse, sprite_line_at(line, x));
    if (left < right)
        brush_apply_row(brush, stamp, surface_at(patch, left, y), right - left);
}

void brush_warp(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    struct affine inverse;
    if (affine_invert(stamp->transform, &inverse))
        for (int64_t y = patch->area.top; y < patch->area.bottom; y++)
            warp_row(brush, stamp, inverse, patch, y);
}
