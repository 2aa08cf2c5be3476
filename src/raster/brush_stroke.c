/* Draws antialiased strokes. A stroke covers the pixels near any of its segments, which gives round
 * caps and joins. In a shrunken picture it is many working pixels wide, so only those at the ends
 * of each row are worked out, and the rest is a span. */
#include "raster/brush_private.h"
#include "raster/capsule.h"

#include <string.h>

enum { GROUP_WIDTH = MAX_PATCH_WIDTH / 64 };

/* Finding the span of a narrower stroke would cost more than it saves. */
#define MIN_SPANNED_REACH 5.0

struct stroke {
    const struct kernels *kernels;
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

/* Returns the pixels of the patch that are in the box round a stroked segment. */
static struct rect pixels_near(const struct stroke *stroke, struct segment segment)
{
    double reach = stroke->line.reach;
    double reach_y = reach / stroke->line.stretch;
    struct point from = segment.from, to = segment.to;
    struct rect box = {
        ceil64(smaller(from.x, to.x) - reach - 0.5), ceil64(smaller(from.y, to.y) - reach_y - 0.5),
        ceil64(larger(from.x, to.x) + reach - 0.5), ceil64(larger(from.y, to.y) + reach_y - 0.5)};
    return rect_intersection(stroke->area, box);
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

/* Returns the pixels of `near` that lie well between the ends of a level or upright segment. A
 * slanted one has none. */
static struct rect straight_part(struct segment segment, struct rect near)
{
    struct point from = segment.from, to = segment.to;
    struct rect part = near;
    if (from.y == to.y) {
        part.left = ceil64(smaller(from.x, to.x));
        part.right = floor64(larger(from.x, to.x));
    } else if (from.x == to.x) {
        part.top = ceil64(smaller(from.y, to.y));
        part.bottom = floor64(larger(from.y, to.y));
    } else {
        return (struct rect){0};
    }
    return rect_intersection(part, near);
}

static void set_line(struct stroked_line *line, struct segment segment)
{
    struct point step = {segment.to.x - segment.from.x, segment.to.y - segment.from.y};
    line->from = segment.from;
    line->length = sqrt(step.x * step.x + step.y * step.y);
    line->unit = (struct point){1, 0};
    if (line->length > 1e-9)
        line->unit = (struct point){step.x / line->length, step.y / line->length};
}

static void cover_segment(struct stroke *stroke, struct segment segment)
{
    struct rect near = pixels_near(stroke, segment);
    if (rect_is_empty(near))
        return;
    struct rect straight = straight_part(segment, near);
    bool is_level = segment.from.y == segment.to.y;
    segment.from.y *= stroke->line.stretch;
    segment.to.y *= stroke->line.stretch;
    set_line(&stroke->line, segment);
    if (rect_is_empty(straight)) {
        cover_rows(stroke, segment, near);
        return;
    }
    struct rect before = near, after = near;
    if (is_level) {
        cover_level(stroke, straight);
        before.right = straight.left;
        after.left = straight.right;
    } else {
        cover_upright(stroke, straight);
        before.bottom = straight.top;
        after.top = straight.bottom;
    }
    mark_touched(stroke, straight);
    cover_rows(stroke, segment, before);
    cover_rows(stroke, segment, after);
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
        .area = patch->area,
        .cover = brush->stroke_cover,
        .touched = touched,
        .line = {.reach = stamp->radius.x + 0.5, .stretch = stamp->radius.x / stamp->radius.y},
    };
    for (size_t i = 0; i < stamp->outline->count; i++)
        cover_segment(&stroke, stamp_segment(stamp, i));
    for (int64_t y = 0; y < height; y++)
        draw_row(brush, stamp->pixel, touched[y], stroke.cover + y * width,
                 patch->pixels + y * patch->stride, width);
}
