#include "review/pixels/clusters.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MIN_SQUARE_SIDE = 8 };

static struct rect *box_at(const struct cluster_grid *grid, int64_t x, int64_t y)
{
    return &grid->boxes[y * grid->count.x + x];
}

void cluster_grid_add(struct cluster_grid *grid, struct rect area)
{
    if (!grid->boxes) {
        struct position size = grid->picture_size;
        grid->square.x = max64(ceil_divide(size.x, grid->max_squares_a_side), MIN_SQUARE_SIDE);
        grid->square.y = max64(ceil_divide(size.y, grid->max_squares_a_side), MIN_SQUARE_SIDE);
        grid->count.x = ceil_divide(size.x, grid->square.x);
        grid->count.y = ceil_divide(size.y, grid->square.y);
        grid->boxes = allocate((size_t)(grid->count.x * grid->count.y), sizeof *grid->boxes);
    }
    struct rect squares = rect_in_steps(area, grid->square);
    for (int64_t y = squares.top; y < squares.bottom; y++) {
        for (int64_t x = squares.left; x < squares.right; x++) {
            struct rect part =
                rect_intersection(area, rect_magnified(rect_at(x, y, 1, 1), grid->square));
            *box_at(grid, x, y) = rect_union(*box_at(grid, x, y), part);
        }
    }
}

static struct rect take_group(struct cluster_grid *grid, struct position first)
{
    struct rect group = {0}, all = rect_at(0, 0, grid->count.x, grid->count.y);
    LIST(struct position) waiting = {0};
    LIST_APPEND(waiting, first);
    while (waiting.count) {
        struct position square = waiting.items[--waiting.count];
        struct rect near = rect_intersection(rect_at(square.x - 1, square.y - 1, 3, 3), all);
        for (int64_t y = near.top; y < near.bottom; y++) {
            for (int64_t x = near.left; x < near.right; x++) {
                if (rect_is_empty(*box_at(grid, x, y)))
                    continue;
                group = rect_union(group, *box_at(grid, x, y));
                *box_at(grid, x, y) = (struct rect){0};
                LIST_APPEND(waiting, (struct position){x, y});
            }
        }
    }
    free(waiting.items);
    return group;
}

bool cluster_grid_take(struct cluster_grid *grid, struct rect *box)
{
    for (; grid->searched < grid->count.x * grid->count.y; grid->searched++) {
        if (!rect_is_empty(grid->boxes[grid->searched])) {
            *box = take_group(grid, (struct position){grid->searched % grid->count.x,
                                                      grid->searched / grid->count.x});
            return true;
        }
    }
    free(grid->boxes);
    *grid = (struct cluster_grid){0};
    return false;
}
