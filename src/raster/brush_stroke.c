/* Antialiased strokes. A stroke covers the pixels near any of its segments, which gives round caps
 * and joins. In a shrunken picture it is many working pixels wide, so only those at the ends of
 * each row are worked out, and the rest is a span. */
#include "raster/brush_private.h"
#include "raster/capsule.h"

#include <string.h>

enum { FULL_COVER = 255, GROUP_WIDTH = MAX_PATCH_WIDTH / 64 };

/* Finding the span of a narrower stroke would cost more than it saves. */
#define MIN_SPANNED_REACH 3.0

/* Distances are taken with y stretched, so that the pen is round even if the axes are scaled
 * apart. */
struct stroke {
    struct rect area;
    uint8_t *cover;
    uint64_t *touched; /* for each row, a bit for each group of pixels that may have cover */
    double reach;      /* the distance at which cover ends; it is full one pixel nearer */
    double stretch;
};

/* A segment, with y stretched. */
struct line {
    struct point from, unit;
    double length;
};

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline uint8_t *cover_at(const struct stroke *stroke, int64_t x, int64_t y)
{
    struct rect area = stroke->area;
    return stroke->cover + (y - area.top) * rect_width(area) + (x - area.left);
}

/* This defines a stroke. */
static inline uint8_t cover_of_pixel(const struct stroke *stroke, const struct line *line,
                                     int64_t x, int64_t y)
{
    double down = ((double)y + 0.5) * stroke->stretch - line->from.y;
    double across = (double)x + 0.5 - line->from.x;
    double aside = down * line->unit.x - across * line->unit.y;
    double along = across * line->unit.x + down * line->unit.y;
    double beyond = larger(-along, along - line->length);
    double distance = beyond > 0 ? sqrt(aside * aside + beyond * beyond) : fabs(aside);
    return (uint8_t)(FULL_COVER * smaller(larger(stroke->reach - distance, 0), 1) + 0.5);
}

static inline void raise_cover(uint8_t *cell, uint8_t cover)
{
    *cell = cover > *cell ? cover : *cell;
}

/* Works out the pixels of row `y` from `left` up to `right`. */
static inline void cover_pixels(const struct stroke *stroke, struct line line, int64_t y,
                                int64_t left, int64_t right)
{
    uint8_t *cell = cover_at(stroke, left, y);
    for (int64_t x = left; x < right; x++, cell++)
        if (*cell != FULL_COVER)
            raise_cover(cell, cover_of_pixel(stroke, &line, x, y));
}

static inline void mark_touched(const struct stroke *stroke, int64_t y, int64_t left, int64_t right)
{
    uint64_t first = (uint64_t)(left - stroke->area.left) / GROUP_WIDTH;
    uint64_t last = (uint64_t)(right - 1 - stroke->area.left) / GROUP_WIDTH;
    stroke->touched[y - stroke->area.top] |= (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

/* The first pixel whose centre is past `x`, kept within `left` and `right`. `x` must be the edge of
 * a precise capsule, and so fits an integer. */
static inline int64_t pixel_past(double x, int64_t left, int64_t right)
{
    return clamp64(left + (int64_t)(x + 0.5 - (double)left), left, right);
}

/* Cover is rounded to none or full 1/510 of a pixel short of these two radii, which is more than
 * the capsule's error. So this gives just what cover_pixels() would. */
static inline void cover_span(const struct stroke *stroke, struct line line,
                              const struct capsule *capsule, int64_t y, int64_t left, int64_t right)
{
    double middle = ((double)y + 0.5) * stroke->stretch;
    struct interval outer = capsule_row(capsule, stroke->reach, middle);
    left = pixel_past(outer.left, left, right);
    right = pixel_past(outer.right, left, right);
    if (left == right)
        return;
    struct interval inner = capsule_row(capsule, stroke->reach - 1, middle);
    int64_t full_left = pixel_past(inner.left, left, right);
    int64_t full_right = pixel_past(inner.right, full_left, right);
    memset(cover_at(stroke, full_left, y), FULL_COVER, (size_t)(full_right - full_left));
    cover_pixels(stroke, line, y, left, full_left);
    cover_pixels(stroke, line, y, full_right, right);
    mark_touched(stroke, y, left, right);
}

/* The pixels of the patch that are in the box round a stroked segment. */
static struct rect pixels_near(const struct stroke *stroke, struct segment segment)
{
    double reach = stroke->reach, reach_y = reach / stroke->stretch;
    struct point from = segment.from, to = segment.to;
    struct rect box = {
        ceil64(smaller(from.x, to.x) - reach - 0.5), ceil64(smaller(from.y, to.y) - reach_y - 0.5),
        ceil64(larger(from.x, to.x) + reach - 0.5), ceil64(larger(from.y, to.y) + reach_y - 0.5)};
    return rect_intersection(stroke->area, box);
}

/* Works out the pixels of `near` for any segment. */
static void cover_rows(const struct stroke *stroke, struct segment segment, struct line line,
                       struct rect near)
{
    if (rect_is_empty(near))
        return;
    struct capsule capsule = capsule_of(segment);
    double reach = stroke->reach;
    bool has_spans = reach >= MIN_SPANNED_REACH && capsule_is_precise(&capsule, reach);

    /* A slanted segment comes within reach of only a part of each row of its box. */
    bool is_slanted = fabs(segment.to.x - segment.from.x) > 2 * reach && fabs(line.unit.y) > 1e-6;
    double run = is_slanted ? line.unit.x / line.unit.y : 0;
    double spread = is_slanted ? reach / fabs(line.unit.y) : 0;
    if (is_slanted) {
        double top = line.from.x + ((double)near.top * stroke->stretch - line.from.y) * run;
        double bottom = line.from.x + ((double)near.bottom * stroke->stretch - line.from.y) * run;
        if (ceil64(larger(top, bottom) + spread) <= near.left ||
            floor64(smaller(top, bottom) - spread) >= near.right)
            return;
    }
    for (int64_t y = near.top; y < near.bottom; y++) {
        int64_t left = near.left, right = near.right;
        if (is_slanted) {
            double down = ((double)y + 0.5) * stroke->stretch - line.from.y;
            left = max64(left, floor64(line.from.x + down * run - spread));
            right = min64(right, ceil64(line.from.x + down * run + spread));
        }
        if (left >= right)
            continue;
        if (has_spans) {
            cover_span(stroke, line, &capsule, y, left, right);
        } else {
            cover_pixels(stroke, line, y, left, right);
            mark_touched(stroke, y, left, right);
        }
    }
}

/* Between the ends of a level segment, each row of `part` has one cover. */
static void cover_level(const struct stroke *stroke, struct line line, struct rect part)
{
    for (int64_t y = part.top; y < part.bottom; y++) {
        uint8_t cover = cover_of_pixel(stroke, &line, part.left, y);
        uint8_t *cells = cover_at(stroke, part.left, y);
        for (int64_t i = 0, width = rect_width(part); i < width; i++)
            raise_cover(&cells[i], cover);
        mark_touched(stroke, y, part.left, part.right);
    }
}

/* Between the ends of an upright segment, all rows of `part` are alike. */
static void cover_upright(const struct stroke *stroke, struct line line, struct rect part)
{
    uint8_t covers[MAX_PATCH_WIDTH];
    int64_t width = rect_width(part);
    for (int64_t i = 0; i < width; i++)
        covers[i] = cover_of_pixel(stroke, &line, part.left + i, part.top);
    for (int64_t y = part.top; y < part.bottom; y++) {
        uint8_t *cells = cover_at(stroke, part.left, y);
        for (int64_t i = 0; i < width; i++)
            raise_cover(&cells[i], covers[i]);
        mark_touched(stroke, y, part.left, part.right);
    }
}

/* The pixels of `near` that lie well between the ends of a level or upright segment. It is empty
 * for any other. */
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

static void cover_segment(const struct stroke *stroke, struct segment segment)
{
    struct rect near = pixels_near(stroke, segment);
    if (rect_is_empty(near))
        return;
    struct rect straight = straight_part(segment, near);
    bool is_level = segment.from.y == segment.to.y;
    segment.from.y *= stroke->stretch;
    segment.to.y *= stroke->stretch;
    struct point step = {segment.to.x - segment.from.x, segment.to.y - segment.from.y};
    struct line line = {segment.from, {1, 0}, sqrt(step.x * step.x + step.y * step.y)};
    if (line.length > 1e-9)
        line.unit = (struct point){step.x / line.length, step.y / line.length};
    if (rect_is_empty(straight)) {
        cover_rows(stroke, segment, line, near);
        return;
    }
    struct rect before = near, after = near;
    if (is_level) {
        cover_level(stroke, line, straight);
        before.right = straight.left;
        after.left = straight.right;
    } else {
        cover_upright(stroke, line, straight);
        before.bottom = straight.top;
        after.top = straight.bottom;
    }
    cover_rows(stroke, segment, line, before);
    cover_rows(stroke, segment, line, after);
}

/* Draws each run of touched groups, and clears its cover. */
static void draw_row(const struct brush *brush, uint32_t pixel, uint64_t touched, uint8_t *cover,
                     uint32_t *out, int64_t width)
{
    while (touched) {
        /* Adding the lowest bit carries to the end of its run. */
        uint64_t after_run = touched + (touched & -touched);
        int64_t left = (int64_t)GROUP_WIDTH * __builtin_ctzll(touched), right = width;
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
    struct stroke stroke = {.area = patch->area,
                            .cover = brush->stroke_cover,
                            .touched = touched,
                            .reach = stamp->radius.x + 0.5,
                            .stretch = stamp->radius.x / stamp->radius.y};
    for (size_t i = 0; i < stamp->outline->count; i++)
        cover_segment(&stroke, stamp_segment(stamp, i));
    for (int64_t y = 0; y < height; y++)
        draw_row(brush, stamp->pixel, touched[y], stroke.cover + y * width,
                 patch->pixels + y * patch->stride, width);
}
