/* Antialiased fills and strokes. The work follows the patch and not the figure, which may be
 * millions of pixels across. */
#include "base/color.h"
#include "raster/brush.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A fill is sampled on this many lines a pixel, and to this many steps along each. */
enum { SUBLINES = 16, SUBSTEPS = 256, FULL_COVER = SUBLINES * SUBSTEPS };

_Static_assert(PATCH_PIXELS <= UINT16_MAX + 1, "`covered` holds offsets in a patch");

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
    struct brush *brush;
    struct rect area;
    double reach; /* the distance at which cover ends */
    double stretch;
    size_t covered_count;
};

static double clamp_unit(double value)
{
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

static void cover_segment(struct stroke *stroke, struct segment segment)
{
    struct rect area = stroke->area;
    struct point from = {segment.from.x, segment.from.y * stroke->stretch};
    struct point step = {segment.to.x - from.x, segment.to.y * stroke->stretch - from.y};
    double reach = stroke->reach, reach_y = reach / stroke->stretch;
    bool descends = step.y > 0;
    int64_t top = max64(ceil64((descends ? segment.from : segment.to).y - reach_y - 0.5), area.top);
    int64_t bottom =
        min64(ceil64((descends ? segment.to : segment.from).y + reach_y - 0.5), area.bottom);
    if (top >= bottom)
        return;
    double length_squared = step.x * step.x + step.y * step.y;
    double per_length = length_squared > 1e-18 ? 1 / length_squared : 0;
    bool level = fabs(step.y) < 1e-9;
    double per_rise = level ? 0 : 1 / step.y;
    for (int64_t y = top; y < bottom; y++) {
        /* Only the part of the segment within reach of this row matters. */
        double down = ((double)y + 0.5) * stroke->stretch - from.y;
        double a = level ? 0 : step.x * clamp_unit((down - reach) * per_rise);
        double b = level ? step.x : step.x * clamp_unit((down + reach) * per_rise);
        int64_t left = max64(ceil64(from.x + (a < b ? a : b) - reach - 0.5), area.left);
        int64_t right = min64(ceil64(from.x + (a < b ? b : a) + reach - 0.5), area.right);
        for (int64_t x = left; x < right; x++) {
            double across = (double)x + 0.5 - from.x;
            double along = clamp_unit((across * step.x + down * step.y) * per_length);
            double dx = across - along * step.x, dy = down - along * step.y;
            int32_t cover = (int32_t)(255 * clamp_unit(reach - sqrt(dx * dx + dy * dy)) + 0.5);
            int64_t offset = (y - area.top) * rect_width(area) + x - area.left;
            int32_t before = stroke->brush->cover[offset];
            stroke->brush->covered[stroke->covered_count] = (uint16_t)offset;
            stroke->covered_count += !before & (cover > 0);
            stroke->brush->cover[offset] = cover > before ? cover : before;
        }
    }
}

void brush_stroke(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    struct stroke stroke = {brush, patch->area, stamp->radius.x + 0.5,
                            stamp->radius.x / stamp->radius.y, 0};
    clear_cover(brush);
    for (size_t i = 0; i < stamp->outline->count; i++)
        cover_segment(&stroke, place_segment(stamp->outline->segments[i], stamp->transform));
    uint32_t width = (uint32_t)rect_width(patch->area);
    for (size_t i = 0; i < stroke.covered_count; i++) {
        uint32_t offset = brush->covered[i];
        uint32_t *out =
            patch->pixels + (ptrdiff_t)(offset / width) * patch->stride + offset % width;
        *out = pixel_over(pixel_scale(stamp->pixel, (uint32_t)brush->cover[offset]), *out);
        brush->cover[offset] = 0;
    }
}
