/* The shape of one cell, and the cells next to it. */
#include "map/grid.h"

#include <string.h>

static size_t staggered_corners(const struct grid *grid, struct point corners[MAX_CELL_CORNERS])
{
    struct hex_metrics hex = grid_hex_metrics(grid);
    struct point near = {(double)hex.corner.x, (double)-hex.corner.y};
    struct point far = {(double)hex.pitch.x, (double)-hex.pitch.y};
    struct point end = {near.x + far.x, near.y + far.y};
    const struct point all[] = {{0, near.y},    {0, far.y},      {near.x, end.y}, {far.x, end.y},
                                {end.x, far.y}, {end.x, near.y}, {far.x, 0},      {near.x, 0}};
    memcpy(corners, all, sizeof all);
    return COUNT_OF(all);
}

size_t grid_cell_corners(const struct grid *grid, struct point corners[MAX_CELL_CORNERS])
{
    if (grid_is_staggered(grid))
        return staggered_corners(grid, corners);
    double width = (double)grid->tile_width, height = (double)grid->tile_height;
    struct point skew = {0};
    if (grid->orientation == OBLIQUE)
        skew = (struct point){(double)grid->skew_x, (double)grid->skew_y};
    const struct point diamond[] = {
        {0, -height / 2}, {width / 2, -height}, {width, -height / 2}, {width / 2, 0}};
    const struct point box[] = {
        {0, 0}, {-skew.x, -height}, {width - skew.x, skew.y - height}, {width, skew.y}};
    memcpy(corners, grid->orientation == ISOMETRIC ? diamond : box, sizeof box);
    return COUNT_OF(box);
}

static struct point between(struct point a, struct point b, double share)
{
    return (struct point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static struct point anchor_of(const struct grid *grid, int64_t x, int64_t y)
{
    struct position halves = grid_anchor(grid, x, y);
    return (struct point){(double)halves.x / 2, (double)halves.y / 2};
}

struct point grid_cell_middle(const struct grid *grid, struct point cell)
{
    int64_t x = floor64(cell.x), y = floor64(cell.y);
    double across = cell.x - (double)x, down = cell.y - (double)y;
    struct point anchor =
        between(between(anchor_of(grid, x, y), anchor_of(grid, x + 1, y), across),
                between(anchor_of(grid, x, y + 1), anchor_of(grid, x + 1, y + 1), across), down);
    struct point corners[MAX_CELL_CORNERS];
    size_t count = grid_cell_corners(grid, corners);
    struct point middle = between(corners[0], corners[count / 2], 0.5);
    return (struct point){anchor.x + middle.x, anchor.y + middle.y};
}

static bool cell_holds(const struct grid *grid, struct position cell, struct point pixel)
{
    struct point corners[MAX_CELL_CORNERS], anchor = anchor_of(grid, cell.x, cell.y);
    size_t count = grid_cell_corners(grid, corners);
    struct point at = {pixel.x - anchor.x, pixel.y - anchor.y};
    for (size_t i = 0; i < count; i++) {
        struct point from = corners[i], to = corners[(i + 1) % count];
        if ((to.x - from.x) * (at.y - from.y) < (to.y - from.y) * (at.x - from.x))
            return false;
    }
    return true;
}

struct position grid_cell_at(const struct grid *grid, struct point pixel)
{
    /* Every grid repeats after two cells, which gives a guess that only staggering can upset. */
    struct point first = grid_cell_middle(grid, (struct point){0, 0});
    struct point across = grid_cell_middle(grid, (struct point){2, 0});
    struct point down = grid_cell_middle(grid, (struct point){0, 2});
    struct affine to_pixels = {.xx = (across.x - first.x) / 2,
                               .xy = (down.x - first.x) / 2,
                               .yx = (across.y - first.y) / 2,
                               .yy = (down.y - first.y) / 2,
                               .dx = first.x,
                               .dy = first.y};
    struct affine to_cells;
    if (!affine_invert(to_pixels, &to_cells))
        return (struct position){0, 0};
    struct point near = affine_apply(to_cells, pixel);
    struct position guess = {floor64(near.x + 0.5), floor64(near.y + 0.5)};
    for (int64_t y = guess.y + 1; grid_is_staggered(grid) && y >= guess.y - 1; y--)
        for (int64_t x = guess.x + 1; x >= guess.x - 1; x--)
            if (cell_holds(grid, (struct position){x, y}, pixel))
                return (struct position){x, y};
    return guess;
}

size_t grid_neighbors(const struct grid *grid, struct position cell,
                      struct position neighbors[MAX_CELL_NEIGHBORS])
{
    bool staggered = grid_is_staggered(grid), transposed = staggered && grid->stagger_x;
    int64_t shift = grid_stagger(grid, transposed ? cell.x : cell.y);
    const struct position square[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const struct position slanted[] = {{shift - 1, -1}, {shift, -1}, {shift - 1, 1},
                                       {shift, 1},      {-1, 0},     {1, 0}};
    size_t count = grid->orientation == HEXAGONAL ? COUNT_OF(slanted) : COUNT_OF(square);
    for (size_t i = 0; i < count; i++) {
        struct position step = staggered ? slanted[i] : square[i];
        neighbors[i] = (struct position){cell.x + (transposed ? step.y : step.x),
                                         cell.y + (transposed ? step.x : step.y)};
    }
    return count;
}
