#include "geometry/outline.h"

#include <math.h>
#include <stdlib.h>

void pen_move(struct pen *pen, struct point to)
{
    pen->start = to;
    pen->position = to;
}

void pen_line(struct pen *pen, struct point to)
{
    LIST_APPEND(pen->segments, (struct segment){pen->position, to});
    pen->position = to;
}

void pen_arc(struct pen *pen, struct point center, double radius, double from, double sweep,
             int steps)
{
    for (int i = 0; i <= steps; i++) {
        struct affine turn = affine_turn(from + sweep * i / steps);
        pen_line(pen, (struct point){center.x + radius * turn.xx, center.y + radius * turn.yx});
    }
}

void pen_close(struct pen *pen)
{
    pen_line(pen, pen->start);
}

void pen_rectangle(struct pen *pen, struct point low, struct point high)
{
    pen_move(pen, low);
    pen_line(pen, (struct point){high.x, low.y});
    pen_line(pen, high);
    pen_line(pen, (struct point){low.x, high.y});
    pen_close(pen);
}

const struct outline *pen_finish(struct pen *pen, struct arena *arena)
{
    struct outline outline = {
        .count = pen->segments.count, .low = pen->position, .high = pen->position};
    outline.segments =
        arena_copy(arena, pen->segments.items, outline.count, sizeof(struct segment));
    for (size_t i = 0; i < outline.count; i++) {
        struct point a = outline.segments[i].from, b = outline.segments[i].to;
        outline.low = (struct point){fmin(outline.low.x, fmin(a.x, b.x)),
                                     fmin(outline.low.y, fmin(a.y, b.y))};
        outline.high = (struct point){fmax(outline.high.x, fmax(a.x, b.x)),
                                      fmax(outline.high.y, fmax(a.y, b.y))};
    }
    free(pen->segments.items);
    *pen = (struct pen){0};
    return arena_copy(arena, &outline, 1, sizeof outline);
}

static struct point clamp_point(struct point p, struct point low, struct point high)
{
    return (struct point){fmin(fmax(p.x, low.x), high.x), fmin(fmax(p.y, low.y), high.y)};
}

static int compare_doubles(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* Returns how many steps it takes to get from `start` to `edge`, or 0 if they go nowhere. */
static double steps_to_edge(double start, double step, double edge)
{
    return step != 0 ? (edge - start) / step : 0;
}

/* What lies outside is pressed onto the box's edges, which keeps the winding inside as it was. */
static void trace_clamped(struct pen *pen, struct segment segment, struct point low,
                          struct point high)
{
    struct point from = segment.from;
    struct point step = {segment.to.x - from.x, segment.to.y - from.y};
    double crossings[] = {
        steps_to_edge(from.x, step.x, low.x), steps_to_edge(from.x, step.x, high.x),
        steps_to_edge(from.y, step.y, low.y), steps_to_edge(from.y, step.y, high.y)};
    qsort(crossings, COUNT_OF(crossings), sizeof *crossings, compare_doubles);
    pen_move(pen, clamp_point(from, low, high));
    for (size_t i = 0; i < COUNT_OF(crossings); i++) {
        double t = crossings[i];
        struct point crossing = {from.x + t * step.x, from.y + t * step.y};
        if (t > 0 && t < 1)
            pen_line(pen, clamp_point(crossing, low, high));
    }
    pen_line(pen, clamp_point(segment.to, low, high));
}

const struct outline *outline_clip(struct arena *arena, const struct outline *outline,
                                   struct point low, struct point high)
{
    if (fmax(outline->low.x, low.x) >= fmin(outline->high.x, high.x) ||
        fmax(outline->low.y, low.y) >= fmin(outline->high.y, high.y))
        return NULL;
    if (outline->low.x >= low.x && outline->low.y >= low.y && outline->high.x <= high.x &&
        outline->high.y <= high.y)
        return outline;
    struct pen pen = {0};
    for (size_t i = 0; i < outline->count; i++)
        trace_clamped(&pen, outline->segments[i], low, high);
    return pen_finish(&pen, arena);
}
