/* Draws antialiased strokes. A stroke covers the pixels near any of its segments, which gives round
 * caps and joins. In a shrunken picture it is many working pixels wide, so only those at the ends
 * of each row are worked out, and the rest is a span. A pixel gets its cover from the nearest point
 * of the outline, so each segment sees only to the pixels beside it and outside its joints. */
#include "raster/brush_private.h"
#include "raster/capsule.h"

#include <string.h>

enum { GROUP_WIDTH = MAX_PATCH_WIDTH / 64 };

/* Finding the span of a narrower stroke would cost more than it saves. */
#define MIN_SPANNED_REACH 5.0
#define MAX_DOT_LENGTH 1e-9

struct stroke {
    const struct kernels *kernels;
    const struct stamp *stamp;
    struct rect area;
    uint8_t *cover;
    uint64_t *touched;        /* Each row has a bit for each group of pixels that may have cover. */
    struct stroked_line line; /* This is the segment that is being covered. */
};

static inline uint8_t *cover_at(const struct stroke *stroke, int64_t x, int64_t y)
{
    struct rect area = stroke->area;
    return stroke->cover + (y - area.top) * rect_width(area) + (x - area.left);
}

static inline void cover_pixels(const struct stroke *stroke, struct rect part)
{
    if (part.left < part.right)
        stroke->kernels->cover_line(cover_at(stroke, part.left, part.top), rect_width(stroke->area),
                                    &stroke->line, &part);
}

static inline void mark_touched(const struct stroke *stroke, struct rect part)
{
    uint64_t first = (uint64_t)(part.left - stroke->area.left) / GROUP_WIDTH;
    uint64_t last = (uint64_t)(part.right - 1 - stroke->area.left) / GROUP_WIDTH;
    uint64_t groups = (UINT64_C(2) << last) - (UINT64_C(1) << first);
    for (int64_t y = part.top; y < part.bottom; y++)
        stroke->touched[y - stroke->area.top] |= groups;
}

/* Returns the first pixel whose centre is past `x`, kept within `left` and `right`. `x` must be the
 * edge of a precise capsule, and so fits an integer. */
static inline int64_t pixel_past(double x, int64_t left, int64_t right)
{
    return clamp64(left + (int64_t)(x + 0.5 - (double)left), left, right);
}

/* Cover is rounded to none or full 1/510 of a pixel short of these two radii, which is more than
 * the capsule's error. So this gives just what cover_pixels() would. */
static void cover_spans(const struct stroke *stroke, const struct capsule *capsule,
                        struct rect near)
{
    double reach = stroke->line.reach;
    for (int64_t y = near.top; y < near.bottom; y++) {
        double middle = ((double)y + 0.5) * stroke->line.stretch;
        struct interval outer = capsule_row(capsule, reach, middle);
        int64_t left = pixel_past(outer.left, near.left, near.right);
        int64_t right = pixel_past(outer.right, left, near.right);
        if (left == right)
            continue;
        struct interval inner = capsule_row(capsule, reach - 1, middle);
        int64_t full_left = pixel_past(inner.left, left, right);
        int64_t full_right = pixel_past(inner.right, full_left, right);
        cover_pixels(stroke, (struct rect){left, y, full_left, y + 1});
        cover_pixels(stroke, (struct rect){full_right, y, right, y + 1});
        memset(cover_at(stroke, full_left, y), FULL_STROKE_COVER, (size_t)(full_right - full_left));
        mark_touched(stroke, (struct rect){left, y, right, y + 1});
    }
}

/* Returns the pixels of the patch whose centres lie in a box, whose y is stretched. */
static struct rect pixels_within(const struct stroke *stroke, struct point low, struct point high)
{
    double stretch = stroke->line.stretch;
    struct rect box = {ceil64(low.x - 0.5), ceil64(low.y / stretch - 0.5), floor64(high.x + 0.5),
                       floor64(high.y / stretch + 0.5)};
    return rect_intersection(stroke->area, box);
}

/* Returns those in the box round a segment, grown by `margin`. */
static struct rect pixels_round(const struct stroke *stroke, struct segment segment,
                                struct point margin)
{
    struct point from = segment.from, to = segment.to;
    return pixels_within(
        stroke, (struct point){smaller(from.x, to.x) - margin.x, smaller(from.y, to.y) - margin.y},
        (struct point){larger(from.x, to.x) + margin.x, larger(from.y, to.y) + margin.y});
}

/* The outside of a joint is a sector. This returns how far that of radius 1 reaches along an axis,
 * given the parts along it of the directions in and out, and of the sector's two edges. */
static double sector_extent(double in, double out, double first_edge, double last_edge)
{
    const double rounding_margin = 1e-6;
    bool holds_axis = in >= 0 && out <= 0;
    return (holds_axis ? 1 : larger(larger(first_edge, last_edge), 0)) + rounding_margin;
}

/* Returns the pixels that may be nearest to a joint, where the outline turns from the direction
 * `in` to `out`. An end is a joint where it turns back. */
static struct rect pixels_of_joint(const struct stroke *stroke, struct point at, struct point in,
                                   struct point out)
{
    double side = in.x * out.y > in.y * out.x ? 1 : -1, reach = stroke->line.reach;
    struct point first = {side * in.y, -side * in.x}, last = {side * out.y, -side * out.x};
    struct point low = {at.x - reach * sector_extent(-in.x, -out.x, -first.x, -last.x),
                        at.y - reach * sector_extent(-in.y, -out.y, -first.y, -last.y)};
    struct point high = {at.x + reach * sector_extent(in.x, out.x, first.x, last.x),
                         at.y + reach * sector_extent(in.y, out.y, first.y, last.y)};
    return pixels_within(stroke, low, high);
}

/* A slanted line comes within reach of only a part of each row. Returns that part of `rows`. */
static inline struct rect part_near_slant(const struct stroked_line *line, struct rect rows)
{
    double run = line->unit.x / line->unit.y;
    double spread = line->reach / fabs(line->unit.y);
    double top = line->from.x + distance_down(line, rows.top) * run;
    double bottom = line->from.x + distance_down(line, rows.bottom - 1) * run;
    rows.left = max64(rows.left, floor64(smaller(top, bottom) - spread));
    rows.right = min64(rows.right, ceil64(larger(top, bottom) + spread));
    return rows;
}

/* Works out the pixels of `near` for any segment, whose y must be stretched. */
static void cover_rows(const struct stroke *stroke, struct segment segment, struct rect near)
{
    enum { SLANTED_ROWS = 4 };
    const struct stroked_line *line = &stroke->line;
    bool is_slanted =
        fabs(segment.to.x - segment.from.x) > 2 * line->reach && fabs(line->unit.y) > 1e-6;
    if (is_slanted && !rect_is_empty(near))
        near = part_near_slant(line, near);
    if (rect_is_empty(near))
        return;
    if (line->reach >= MIN_SPANNED_REACH) {
        struct capsule capsule = capsule_of(segment);
        if (capsule_is_precise(&capsule, line->reach)) {
            cover_spans(stroke, &capsule, near);
            return;
        }
    }
    int64_t height = is_slanted ? SLANTED_ROWS : rect_height(near);
    for (int64_t top = near.top; top < near.bottom; top += height) {
        struct rect rows = {near.left, top, near.right, min64(top + height, near.bottom)};
        if (is_slanted)
            rows = part_near_slant(line, rows);
        if (rect_is_empty(rows))
            continue;
        cover_pixels(stroke, rows);
        mark_touched(stroke, rows);
    }
}

/* Between the ends of a level segment, each row of `part` has one cover. */
static void cover_level(const struct stroke *stroke, struct rect part)
{
    for (int64_t y = part.top; y < part.bottom; y++) {
        uint8_t cover = cover_of_pixel(&stroke->line, part.left, y);
        uint8_t *cells = cover_at(stroke, part.left, y);
        for (int64_t i = 0, width = rect_width(part); i < width; i++)
            raise_cover(&cells[i], cover);
    }
}

/* Between the ends of an upright segment, all rows of `part` are alike. */
static void cover_upright(const struct stroke *stroke, struct rect part)
{
    uint8_t covers[MAX_PATCH_WIDTH];
    int64_t width = rect_width(part), stride = rect_width(stroke->area);
    for (int64_t i = 0; i < width; i++)
        covers[i] = cover_of_pixel(&stroke->line, part.left + i, part.top);
    uint8_t *cells = cover_at(stroke, part.left, part.top);
    for (int64_t y = part.top; y < part.bottom; y++, cells += stride)
        for (int64_t i = 0; i < width; i++)
            raise_cover(&cells[i], covers[i]);
}

static struct segment stretched_segment(const struct stroke *stroke, size_t index)
{
    struct segment segment = stamp_segment(stroke->stamp, index);
    segment.from.y *= stroke->line.stretch;
    segment.to.y *= stroke->line.stretch;
    return segment;
}

static struct stroked_line line_along(const struct stroke *stroke, struct segment segment)
{
    struct stroked_line line = stroke->line;
    struct point step = {segment.to.x - segment.from.x, segment.to.y - segment.from.y};
    line.from = segment.from;
    line.length = sqrt(step.x * step.x + step.y * step.y);
    line.unit = (struct point){1, 0};
    if (line.length > MAX_DOT_LENGTH)
        line.unit = (struct point){step.x / line.length, step.y / line.length};
    return line;
}

static bool are_joined(const struct outline *outline, size_t first, size_t second)
{
    struct point end = outline->segments[first].to, start = outline->segments[second].from;
    return end.x == start.x && end.y == start.y;
}

static void cover_segment(struct stroke *stroke, size_t index)
{
    const struct outline *outline = stroke->stamp->outline;
    struct segment segment = stretched_segment(stroke, index);
    double reach = stroke->line.reach;
    if (rect_is_empty(pixels_round(stroke, segment, (struct point){reach, reach})))
        return;
    stroke->line = line_along(stroke, segment);
    struct point ahead = stroke->line.unit, back = {-ahead.x, -ahead.y}, in = back, out = back;
    size_t before = (index ? index : outline->count) - 1, after = (index + 1) % outline->count;
    /* A dot has no true direction, so it sees to all the pixels round it. */
    bool is_dot = stroke->line.length <= MAX_DOT_LENGTH;
    if (!is_dot && are_joined(outline, before, index))
        in = line_along(stroke, stretched_segment(stroke, before)).unit;
    if (!is_dot && are_joined(outline, index, after))
        out = line_along(stroke, stretched_segment(stroke, after)).unit;
    /* Both segments cover a joint, since they may round a tie differently. */
    struct rect start = pixels_of_joint(stroke, segment.from, in, ahead);
    struct rect end = pixels_of_joint(stroke, segment.to, ahead, out);
    struct rect beside =
        pixels_round(stroke, segment, (struct point){reach * fabs(ahead.y), reach * fabs(ahead.x)});
    if (ahead.x != 0 && ahead.y != 0) {
        cover_rows(stroke, segment, rect_union(beside, rect_union(start, end)));
        return;
    }
    cover_rows(stroke, segment, start);
    cover_rows(stroke, segment, end);
    if (rect_is_empty(beside))
        return;
    if (ahead.y == 0)
        cover_level(stroke, beside);
    else
        cover_upright(stroke, beside);
    mark_touched(stroke, beside);
}

/* Draws each run of touched groups, and clears its cover. */
static void draw_row(const struct brush *brush, uint32_t pixel, uint64_t touched, uint8_t *cover,
                     uint32_t *out, int64_t width)
{
    while (touched) {
        /* Adding the lowest bit carries to the end of its run. */
        uint64_t after_run = touched + (touched & -touched);
        int64_t left = (int64_t)GROUP_WIDTH * __builtin_ctzll(touched);
        int64_t right = width;
        if (after_run)
            right = min64(right, (int64_t)GROUP_WIDTH * __builtin_ctzll(after_run));
        brush->kernels->paint_masked(out + left, pixel, cover + left, (size_t)(right - left));
        memset(cover + left, 0, (size_t)(right - left));
        touched &= after_run;
    }
}

void brush_stroke(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    uint64_t touched[MAX_OUTLINE_ROWS];
    int64_t width = rect_width(patch->area), height = rect_height(patch->area);
    memset(touched, 0, (size_t)height * sizeof *touched);
    struct stroke stroke = {
        .kernels = brush->kernels,
        .stamp = stamp,
        .area = patch->area,
        .cover = brush->stroke_cover,
        .touched = touched,
        .line = {.reach = stamp->radius.x + 0.5, .stretch = stamp->radius.x / stamp->radius.y},
    };
    for (size_t i = 0; i < stamp->outline->count; i++)
        cover_segment(&stroke, i);
    for (int64_t y = 0; y < height; y++)
        draw_row(brush, stamp->pixel, touched[y], stroke.cover + y * width,
                 patch->pixels + y * patch->stride, width);
}
