/* Antialiased fills and strokes. The work follows the patch and not the figure, which may be
 * millions of pixels across. */
#include "base/color.h"
#include "raster/brush.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A fill is sampled on this many lines a pixel, and to this many steps along each. */
enum { SUBLINES = 16, SUBSTEPS = 256, FULL_COVER = SUBLINES * SUBSTEPS };

_Static_assert(PATCH_PIXELS <= UINT16_MAX + 1, "`covered` holds places in a patch");

/* Only a scene with outlines pays for this. */
static void clear_cover(struct brush *brush)
{
    if (!brush->cover_is_clear)
        memset(brush->cover, 0, sizeof brush->cover);
    brush->cover_is_clear = true;
}

static struct segment place_segment(struct segment segment, struct affine transform)
{
    return (struct segment){affine_apply(transform, segment.from),
                            affine_apply(transform, segment.to)};
}

/* Notes how the winding changes where the edge crosses each subline. Rows have one spare cell. */
static void add_edge(int32_t *cover, struct rect area, struct segment edge)
{
    int32_t direction = edge.to.y > edge.from.y ? 1 : -1;
    struct point top = direction > 0 ? edge.from : edge.to,
                 bottom = direction > 0 ? edge.to : edge.from;
    int64_t first = max64(ceil64(top.y * SUBLINES - 0.5), area.top * SUBLINES);
    int64_t end = min64(ceil64(bottom.y * SUBLINES - 0.5), area.bottom * SUBLINES);
    if (first >= end)
        return;
    double slope = (bottom.x - top.x) / (bottom.y - top.y);
    int64_t width = rect_width(area);
    for (int64_t line = first, lines; line < end; line += lines) {
        /* An upright edge crosses all the sublines of a pixel at one place. */
        lines = slope == 0 ? min64(end, (line | (SUBLINES - 1)) + 1) - line : 1;
        double x = top.x + (((double)line + 0.5) / SUBLINES - top.y) * slope;
        int64_t step = max64(floor64(x * SUBSTEPS + 0.5) - area.left * SUBSTEPS, 0);
        if (step >= width * SUBSTEPS)
            continue;
        int32_t *cell =
            cover + (line - area.top * SUBLINES) / SUBLINES * (width + 1) + step / SUBSTEPS;
        int32_t past = (int32_t)(step % SUBSTEPS);
        cell[0] += direction * (int32_t)lines * (SUBSTEPS - past);
        cell[1] += direction * (int32_t)lines * past;
    }
}

static uint32_t pixel_for_winding(const struct stamp *stamp, int64_t winding)
{
    int64_t cover = llabs(winding);
    if (stamp->kind == STAMP_FILL_EVEN_ODD)
        cover = FULL_COVER - llabs(cover % (2 * (int64_t)FULL_COVER) - FULL_COVER);
    return pixel_scale(stamp->pixel,
                       (uint32_t)((min64(cover, FULL_COVER) * 255 + FULL_COVER / 2) / FULL_COVER));
}

void brush_fill(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    struct rect area = patch->area;
    clear_cover(brush);
    for (size_t i = 0; i < stamp->outline->count; i++)
        add_edge(brush->cover, area, place_segment(stamp->outline->segments[i], stamp->transform));
    int64_t width = rect_width(area);
    int32_t *changes = brush->cover;
    for (int64_t y = area.top; y < area.bottom; y++, changes += width + 1) {
        int64_t winding = 0;
        uint32_t pixel = 0;
        for (int64_t x = 0; x < width; x++) {
            if (changes[x]) {
                winding += changes[x];
                changes[x] = 0;
                pixel = pixel_for_winding(stamp, winding);
            }
            brush->row[x] = pixel;
        }
        changes[width] = 0;
        brush_apply_row(brush, stamp, surface_at(patch, area.left, y), width);
    }
}

/* A stroke covers the pixels near any of its segments, which gives round caps and joins. Distances
 * are taken with y stretched, so that the pen is round even if the axes are scaled apart. */
struct stroke {
    int32_t *cover;
    uint32_t *covered; /* the end of the list */
    struct rect area;
    double reach; /* the distance at which cover ends */
    double stretch;
};

/* A pixel's place in a patch, as it is listed. */
enum { PLACE_BITS = 16 };

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* For a pixel that is `aside` from a segment's line and `along` it from its start. */
static inline void cover_pixel(struct stroke *stroke, int64_t x, int64_t y, double aside,
                               double along, double length)
{
    double beyond = larger(-along, along - length);
    double distance = beyond > 0 ? sqrt(aside * aside + beyond * beyond) : fabs(aside);
    int32_t cover = (int32_t)(255 * smaller(larger(stroke->reach - distance, 0), 1) + 0.5);
    x -= stroke->area.left;
    y -= stroke->area.top;
    int32_t *cell = stroke->cover + y * rect_width(stroke->area) + x, before = *cell;
    *stroke->covered = (uint32_t)(y << PLACE_BITS | x);
    stroke->covered += !before & (cover > 0);
    *cell = (int32_t)max64(cover, before);
}

static inline void cover_segment(struct stroke *stroke, struct segment segment)
{
    double reach = stroke->reach, reach_y = reach / stroke->stretch;
    struct point from = segment.from, to = segment.to;
    struct rect near = rect_intersection(
        stroke->area, (struct rect){ceil64(smaller(from.x, to.x) - reach - 0.5),
                                    ceil64(smaller(from.y, to.y) - reach_y - 0.5),
                                    ceil64(larger(from.x, to.x) + reach - 0.5),
                                    ceil64(larger(from.y, to.y) + reach_y - 0.5)});
    if (rect_is_empty(near))
        return;
    from.y *= stroke->stretch;
    struct point step = {to.x - from.x, to.y * stroke->stretch - from.y};
    double length = sqrt(step.x * step.x + step.y * step.y);
    struct point unit =
        length > 1e-9 ? (struct point){step.x / length, step.y / length} : (struct point){1, 0};
    /* A slanted segment comes within reach of only a part of each row of its box. */
    bool is_slanted = fabs(step.x) > 2 * reach && fabs(unit.y) > 1e-6;
    double run = is_slanted ? unit.x / unit.y : 0, spread = is_slanted ? reach / fabs(unit.y) : 0;
    for (int64_t y = near.top; y < near.bottom; y++) {
        double down = ((double)y + 0.5) * stroke->stretch - from.y;
        int64_t left = near.left, right = near.right;
        if (is_slanted) {
            left = max64(left, floor64(from.x + down * run - spread));
            right = min64(right, ceil64(from.x + down * run + spread));
        }
        for (int64_t x = left; x < right; x++) {
            double across = (double)x + 0.5 - from.x;
            cover_pixel(stroke, x, y, down * unit.x - across * unit.y,
                        across * unit.x + down * unit.y, length);
        }
    }
}

void brush_stroke(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    struct stroke stroke = {brush->cover, brush->covered, patch->area, stamp->radius.x + 0.5,
                            stamp->radius.x / stamp->radius.y};
    clear_cover(brush);
    for (size_t i = 0; i < stamp->outline->count; i++)
        cover_segment(&stroke, place_segment(stamp->outline->segments[i], stamp->transform));
    uint32_t pixel = stamp->pixel;
    for (const uint32_t *place = brush->covered; place < stroke.covered; place++) {
        int64_t x = *place & UINT16_MAX, y = *place >> PLACE_BITS;
        int32_t *cover = brush->cover + y * rect_width(stroke.area) + x;
        uint32_t *out = patch->pixels + y * patch->stride + x;
        bool hides = *cover == 255 && alpha_of(pixel) == 255;
        *out = hides ? pixel : pixel_over(pixel_scale(pixel, (uint32_t)*cover), *out);
        *cover = 0;
    }
}
