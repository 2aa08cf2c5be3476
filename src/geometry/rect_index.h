/* rect_index.h: finds which of many fixed rectangles touch another, without looking at them all.
 * Any number of threads may search at once. */
#pragma once

#include "base/memory.h"
#include "geometry/geometry.h"

struct rect_index;

/* Rectangles are known by their place in `rects`, which is copied. */
struct rect_index *rect_index_new(struct arena *arena, const struct rect *rects, size_t count);
/* Fills `found`, which has room for all the rectangles, in rising order. Returns how many. */
size_t rect_index_search(const struct rect_index *index, struct rect area, uint32_t *found);
