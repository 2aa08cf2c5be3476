/* geometry.h: rectangles, ratios and affine maps. x runs right, y down, angles clockwise. */
#pragma once

#include "base/integers.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A rectangle of whole pixels or cells. Its right and bottom lie just outside it. */
struct rect {
    int64_t left, top, right, bottom;
};

struct position {
    int64_t x, y;
};

struct point {
    double x, y;
};

/* A ratio is positive and in lowest terms. */
struct ratio {
    int64_t numerator, denominator;
};

/* Takes (x, y) to (xx*x + xy*y + dx, yx*x + yy*y + dy). */
struct affine {
    double xx, xy, yx, yy, dx, dy;
};

/* These saturate far outside any canvas, with room left for sums. NaN gives the low end. */
static inline int64_t floor64(double value)
{
    const double limit = 0x1p52;
    value = value > -limit ? value : -limit;
    value = value < limit ? value : limit;
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

static inline int64_t ceil64(double value)
{
    return -floor64(-value);
}

static inline struct point point_of(struct position position)
{
    return (struct point){(double)position.x, (double)position.y};
}

static inline struct rect rect_at(int64_t left, int64_t top, int64_t width, int64_t height)
{
    return (struct rect){left, top, left + width, top + height};
}

static inline int64_t rect_width(struct rect r)
{
    return r.right - r.left;
}

static inline int64_t rect_height(struct rect r)
{
    return r.bottom - r.top;
}

static inline struct position rect_size(struct rect r)
{
    return (struct position){rect_width(r), rect_height(r)};
}

/* The sides must be at most 2^31. */
static inline int64_t rect_area(struct rect r)
{
    return rect_width(r) * rect_height(r);
}

static inline bool rect_is_empty(struct rect r)
{
    return r.right <= r.left || r.bottom <= r.top;
}

static inline struct rect rect_moved(struct rect r, int64_t x, int64_t y)
{
    return (struct rect){r.left + x, r.top + y, r.right + x, r.bottom + y};
}

static inline struct rect rect_grown(struct rect r, int64_t x, int64_t y)
{
    return (struct rect){r.left - x, r.top - y, r.right + x, r.bottom + y};
}

static inline struct rect rect_magnified(struct rect r, struct position factor)
{
    return (struct rect){r.left * factor.x, r.top * factor.y, r.right * factor.x,
                         r.bottom * factor.y};
}

static inline struct rect rect_intersection(struct rect a, struct rect b)
{
    return (struct rect){max64(a.left, b.left), max64(a.top, b.top), min64(a.right, b.right),
                         min64(a.bottom, b.bottom)};
}

static inline bool rects_overlap(struct rect a, struct rect b)
{
    return !rect_is_empty(rect_intersection(a, b));
}

static inline bool rect_contains(struct rect outer, struct rect inner)
{
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

/* An empty rectangle adds nothing. */
struct rect rect_union(struct rect a, struct rect b);
/* Cuts the plane into blocks of size `step`, and returns those that `r` touches. */
struct rect rect_in_steps(struct rect r, struct position step);
/* Cuts `r`, which has at least two pixels, across its width or its height. */
void rect_halve(struct rect r, bool across_width, struct rect halves[2]);
/* These return the smallest rectangle round a figure, once that is transformed: `count` > 0 points,
 * the box with corners `low` and `high`, or a rectangle. */
struct rect rect_around(const struct point *points, size_t count, struct affine transform);
struct rect rect_around_box(struct point low, struct point high, struct affine transform);
struct rect rect_transformed(struct rect r, struct affine transform);

struct ratio ratio_of(int64_t numerator, int64_t denominator);
/* Returns the simplest fraction that rounds to `value`, so 0.29 is 29/100 and 0.3333333333 is 1/3.
 * Its terms are at most 2^22, so `value` must lie between 2^-22 and 2^22. */
struct ratio ratio_near(double value);

static inline struct point affine_apply(struct affine m, struct point p)
{
    return (struct point){m.xx * p.x + m.xy * p.y + m.dx, m.yx * p.x + m.yy * p.y + m.dy};
}

static inline struct affine affine_without_shift(struct affine m)
{
    return (struct affine){m.xx, m.xy, m.yx, m.yy, 0, 0};
}

struct affine affine_identity(void);
struct affine affine_shift(double x, double y);
struct affine affine_scale(double x, double y);
/* The result is exact at right angles, and the same with every C library. */
struct affine affine_turn(double degrees);
/* Returns the map that applies `first`, and then `second`. */
struct affine affine_then(struct affine first, struct affine second);
/* Returns false if `m` flattens the plane. */
bool affine_invert(struct affine m, struct affine *inverse);
