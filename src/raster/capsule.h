/* capsule.h: the points within some distance of a segment, found a row at a time.
 * The answers are good to a thousandth of a pixel, if capsule_is_precise(). */
#pragma once

#include "geometry/outline.h"

#include <math.h>

struct capsule {
    struct point top, bottom; /* These are the segment's ends. */
    struct point normal;      /* This has a length of 1, and points right. */
    double rise;              /* This is 1 over the segment's height, or 0 if it is level. */
};

/* An interval is a part of a row. It is empty unless `left` is less than `right`. */
struct interval {
    double left, right;
};

static inline struct capsule capsule_of(struct segment segment)
{
    bool descends = segment.from.y <= segment.to.y;
    struct capsule capsule = {.top = descends ? segment.from : segment.to,
                              .bottom = descends ? segment.to : segment.from,
                              .normal = {1, 0}};
    struct point step = {capsule.bottom.x - capsule.top.x, capsule.bottom.y - capsule.top.y};
    double length = sqrt(step.x * step.x + step.y * step.y);
    if (length > 1e-9)
        capsule.normal = (struct point){step.y / length, -step.x / length};
    if (step.y > 1e-9)
        capsule.rise = 1 / step.y;
    return capsule;
}

static inline bool capsule_is_precise(const struct capsule *capsule, double radius)
{
    double extent = fabs(capsule->top.x) + fabs(capsule->top.y) + fabs(capsule->bottom.x) +
                    fabs(capsule->bottom.y) + radius;
    return extent < 0x1p36;
}

/* Returns where the row at `y`, which must meet the capsule, leaves it. `side` is -1 for the left
 * and 1 for the right. */
static inline double capsule_edge(const struct capsule *capsule, double radius, double y,
                                  double side)
{
    /* The edge is straight between the two round ends. */
    double beside = y - side * radius * capsule->normal.y;
    if (beside > capsule->top.y && beside < capsule->bottom.y) {
        double share = (beside - capsule->top.y) * capsule->rise;
        double x = capsule->top.x + share * (capsule->bottom.x - capsule->top.x);
        return x + side * radius * capsule->normal.x;
    }
    struct point end = beside <= capsule->top.y ? capsule->top : capsule->bottom;
    double square = (radius - (y - end.y)) * (radius + (y - end.y));
    return square > 0 ? end.x + side * sqrt(square) : end.x;
}

/* Returns the part of the row at `y` that is within `radius` of the segment. */
static inline struct interval capsule_row(const struct capsule *capsule, double radius, double y)
{
    if (y <= capsule->top.y - radius || y >= capsule->bottom.y + radius)
        return (struct interval){0, 0};
    return (struct interval){capsule_edge(capsule, radius, y, -1),
                             capsule_edge(capsule, radius, y, 1)};
}
