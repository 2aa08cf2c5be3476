#include "raster/projector.h"

#include <math.h>

enum { FRACTION_BITS = 32, MIN_PART_WIDTH = 32 };

#define FIXED_ONE (INT64_C(1) << FRACTION_BITS)

struct projector {
    const struct kernels *kernels;
    struct rect flat_area;
    /* These lead from working pixels of the view to those of the flat picture, in fixed point. */
    struct position origin, step_right, step_down;
    /* Unless this is set, a pixel is the mean of 2x2 samples. For square cells that is exactly the
     * mean of its area. */
    bool takes_nearest;
    uint32_t row[MAX_PATCH_WIDTH];
    uint32_t flat_patch[PATCH_PIXELS];
};

static struct position to_fixed(double x, double y)
{
    return (struct position){llround(ldexp(x, FRACTION_BITS)), llround(ldexp(y, FRACTION_BITS))};
}

struct projector *projector_new(const struct scene *scene, const struct kernels *kernels)
{
    struct affine unzoom = affine_scale(1 / (double)scene->zoom.x, 1 / (double)scene->zoom.y);
    struct affine rezoom = affine_scale((double)scene->flat_zoom.x, (double)scene->flat_zoom.y);
    struct affine to_flat = affine_then(affine_then(unzoom, view_to_flat(&scene->view)), rezoom);
    struct projector *projector = allocate_unset(1, sizeof *projector);
    projector->kernels = kernels;
    projector->flat_area = rect_magnified(scene->view.flat_area, scene->flat_zoom);
    projector->origin = to_fixed(to_flat.dx, to_flat.dy);
    projector->step_right = to_fixed(to_flat.xx, to_flat.yx);
    projector->step_down = to_fixed(to_flat.xy, to_flat.yy);
    projector->takes_nearest = scene->filter == FILTER_NEAREST;
    return projector;
}

/* Returns where a pixel's top-left corner lands on the flat picture. */
static struct position corner_of(const struct projector *projector, int64_t x, int64_t y)
{
    return (struct position){
        projector->origin.x + x * projector->step_right.x + y * projector->step_down.x,
        projector->origin.y + x * projector->step_right.y + y * projector->step_down.y};
}

struct rect projector_footprint(const struct projector *projector, struct rect area)
{
    struct position corners[] = {corner_of(projector, area.left, area.top),
                                 corner_of(projector, area.right, area.top),
                                 corner_of(projector, area.left, area.bottom),
                                 corner_of(projector, area.right, area.bottom)};
    struct rect flat = {0};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        flat = rect_union(
            flat, rect_at(corners[i].x >> FRACTION_BITS, corners[i].y >> FRACTION_BITS, 1, 1));
    return rect_intersection(flat, projector->flat_area);
}

/* Returns how far from there a place lands that is some quarters of a pixel across and down. */
static struct position sample_offset(const struct projector *projector, int across, int down)
{
    struct position right = projector->step_right, below = projector->step_down;
    return (struct position){(across * right.x + down * below.x) / 4,
                             (across * right.y + down * below.y) / 4};
}

/* `at` is relative to the surface's corner. Unless it `may_miss`, it must be within the surface. */
ALWAYS_INLINE uint32_t sample(const struct surface *flat, struct position at,
                              struct position offset, bool may_miss)
{
    uint64_t x = (uint64_t)((at.x + offset.x) >> FRACTION_BITS);
    uint64_t y = (uint64_t)((at.y + offset.y) >> FRACTION_BITS);
    uint64_t width = (uint64_t)flat->stride;
    if (may_miss && (x >= width || y >= (uint64_t)rect_height(flat->area)))
        return 0;
    return flat->pixels[y * width + x];
}

ALWAYS_INLINE void sample_row(struct projector *projector, struct surface flat,
                              struct position start, int64_t count, bool may_miss)
{
    const uint32_t lanes = 0x00ff00ff, half = 0x00020002;
    struct position step = projector->step_right;
    struct position center = sample_offset(projector, 2, 2);
    struct position quarters[] = {sample_offset(projector, 1, 1), sample_offset(projector, 3, 1),
                                  sample_offset(projector, 1, 3), sample_offset(projector, 3, 3)};
    bool nearest = projector->takes_nearest;
    for (int64_t x = 0; x < count; x++) {
        struct position at = {start.x + x * step.x, start.y + x * step.y};
        if (nearest) {
            projector->row[x] = sample(&flat, at, center, may_miss);
            continue;
        }
        uint32_t even = half, odd = half;
        for (int i = 0; i < 4; i++) {
            uint32_t pixel = sample(&flat, at, quarters[i], may_miss);
            even += pixel & lanes;
            odd += pixel >> 8 & lanes;
        }
        projector->row[x] = (even >> 2 & lanes) | (odd >> 2 & lanes) << 8;
    }
}

void projector_draw(struct projector *projector, void (*draw_flat)(void *, const struct surface *),
                    void *context, const struct surface *patch)
{
    struct rect area = patch->area;
    struct rect needed = projector_footprint(projector, area);
    if (rect_is_empty(needed))
        return;
    /* A long, thin part lies aslant on the flat picture, so most of its footprint would be waste.
     */
    bool is_long = rect_width(area) > max64(2 * rect_height(area), MIN_PART_WIDTH);
    if (is_long || !is_patch(needed)) {
        struct surface halves[2];
        surface_halve(patch, rect_width(area) > rect_height(area), halves);
        projector_draw(projector, draw_flat, context, &halves[0]);
        projector_draw(projector, draw_flat, context, &halves[1]);
        return;
    }
    struct surface flat = surface_of(projector->flat_patch, needed);
    draw_flat(context, &flat);
    /* Only a footprint that reaches the edge of the flat picture can have been cut short. */
    bool may_miss = !rect_contains(projector->flat_area, rect_grown(needed, 1, 1));
    for (int64_t y = area.top; y < area.bottom; y++) {
        struct position at = corner_of(projector, area.left, y);
        at.x -= needed.left * FIXED_ONE;
        at.y -= needed.top * FIXED_ONE;
        if (may_miss)
            sample_row(projector, flat, at, rect_width(area), true);
        else
            sample_row(projector, flat, at, rect_width(area), false);
        projector->kernels->over(surface_at(patch, area.left, y), projector->row,
                                 (size_t)rect_width(area));
    }
}
