/* outline.h: figures made of straight segments, to be filled or stroked. */
#pragma once

#include "base/memory.h"
#include "geometry/geometry.h"

struct segment {
    struct point from, to;
};

struct outline {
    const struct segment *segments;
    size_t count;
    struct point low, high; /* the corners of its box */
};

/* A pen traces an outline. It starts zeroed. */
struct pen {
    LIST(struct segment) segments;
    struct point start, position;
};

void pen_move(struct pen *pen, struct point to);
void pen_line(struct pen *pen, struct point to);
/* Draws a line to the arc's start, and then the arc in `steps` segments. Angles are in degrees. */
void pen_arc(struct pen *pen, struct point center, double radius, double from, double sweep,
             int steps);
/* Draws a line back to where the pen last moved. */
void pen_close(struct pen *pen);
void pen_rectangle(struct pen *pen, struct point low, struct point high);
/* Moves the drawing into `arena`, and leaves the pen empty. */
const struct outline *pen_finish(struct pen *pen, struct arena *arena);

/* Returns an outline that fills only what `outline` fills within the box from `low` to `high`, or
 * NULL if the two do not meet. */
const struct outline *outline_clip(struct arena *arena, const struct outline *outline,
                                   struct point low, struct point high);
