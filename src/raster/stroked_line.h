/* stroked_line.h: defines how much of each pixel one segment of a stroke covers. */
#pragma once

#include "geometry/geometry.h"

#include <math.h>

enum { FULL_STROKE_COVER = 255 };

/* Distances are taken with y stretched, so that the pen is round even if the axes are scaled
 * apart. `from`, `unit` and `length` are already stretched. */
struct stroked_line {
    struct point from, unit;
    double length;
    double reach; /* Cover ends at this distance, and is full one pixel nearer. */
    double stretch;
};

/* Unlike fmax() and fmin(), these two take one instruction. */
static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* Returns how far the middle of row `y` is below the start of the line. */
static inline double distance_down(const struct stroked_line *line, int64_t y)
{
    return ((double)y + 0.5) * line->stretch - line->from.y;
}

static inline uint8_t cover_of_pixel(const struct stroked_line *line, int64_t x, int64_t y)
{
    double down = distance_down(line, y);
    double across = (double)x + 0.5 - line->from.x;
    double aside = down * line->unit.x - across * line->unit.y;
    double along = across * line->unit.x + down * line->unit.y;
    double beyond = larger(-along, along - line->length);
    double distance = beyond > 0 ? sqrt(aside * aside + beyond * beyond) : fabs(aside);
    return (uint8_t)(FULL_STROKE_COVER * smaller(larger(line->reach - distance, 0), 1) + 0.5);
}

static inline void raise_cover(uint8_t *cell, uint8_t cover)
{
    *cell = cover > *cell ? cover : *cell;
}
