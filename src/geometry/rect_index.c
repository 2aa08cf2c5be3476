/* The index is a packed R-tree. Level 0 holds the rectangles, sorted along a Z-order curve so that
 * neighbours lie together. Each higher level has a box round every FAN_OUT boxes of the one below.
 */
#include "geometry/rect_index.h"

#include <stdlib.h>

enum { FAN_OUT = 8, MAX_LEVELS = 12, CURVE_BITS = 16 };

struct rect_index {
    uint32_t *ids; /* These give each box of level 0 its place in the caller's list. */
    struct {
        struct rect *boxes;
        size_t count;
    } levels[MAX_LEVELS];
    int top_level;
};

/* The key has the rectangle's place on the curve in its high half, and `id` in its low half. */
static uint64_t sort_key(struct rect r, struct rect all, uint32_t id)
{
    int64_t step = (max64(rect_width(all), rect_height(all)) >> CURVE_BITS) + 1;
    uint64_t x = (uint64_t)((r.left - all.left) / step);
    uint64_t y = (uint64_t)((r.top - all.top) / step);
    uint64_t place = 0;
    for (int bit = 0; bit < CURVE_BITS; bit++)
        place |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return place << 32 | id;
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

struct rect_index *rect_index_new(struct arena *arena, const struct rect *rects, size_t count)
{
    struct rect all = {0};
    for (size_t i = 0; i < count; i++)
        all = rect_union(all, rects[i]);
    uint64_t *keys = allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = sort_key(rects[i], all, (uint32_t)i);
    qsort(keys, count, sizeof *keys, compare_keys);

    struct rect_index *index = ARENA_NEW(arena, struct rect_index);
    struct rect *boxes = arena_allocate(arena, count, sizeof *boxes);
    index->ids = arena_allocate(arena, count, sizeof *index->ids);
    for (size_t i = 0; i < count; i++) {
        index->ids[i] = (uint32_t)keys[i];
        boxes[i] = rects[index->ids[i]];
    }
    free(keys);

    for (;; index->top_level++) {
        index->levels[index->top_level].boxes = boxes;
        index->levels[index->top_level].count = count;
        if (count <= FAN_OUT)
            return index;
        size_t parent_count = (count + FAN_OUT - 1) / FAN_OUT;
        struct rect *parents = arena_allocate(arena, parent_count, sizeof *parents);
        for (size_t i = 0; i < count; i++)
            parents[i / FAN_OUT] = rect_union(parents[i / FAN_OUT], boxes[i]);
        boxes = parents;
        count = parent_count;
    }
}

static size_t search_run(const struct rect_index *index, int level, size_t first, struct rect area,
                         uint32_t *found)
{
    size_t count = 0;
    for (size_t i = first; i < first + FAN_OUT && i < index->levels[level].count; i++) {
        if (!rects_overlap(index->levels[level].boxes[i], area))
            continue;
        if (level)
            count += search_run(index, level - 1, i * FAN_OUT, area, found + count);
        else
            found[count++] = index->ids[i];
    }
    return count;
}

size_t rect_index_search(const struct rect_index *index, struct rect area, uint32_t *found)
{
    size_t count = search_run(index, index->top_level, 0, area, found);
    qsort(found, count, sizeof *found, compare_ids);
    return count;
}
