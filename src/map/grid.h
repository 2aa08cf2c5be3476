/* grid.h: where cells and objects lie on each kind of grid, in map pixels.
 * A cell's anchor is where the bottom-left corner of its tile goes. */
#pragma once

#include "map/map.h"

/* The steps of a staggered or hexagonal grid. */
struct hex_metrics {
    struct position corner; /* It is the size of the part of a cell that is slanted. */
    struct position pitch;  /* It is the distance to a diagonal neighbour. */
};

static inline struct hex_metrics grid_hex_metrics(const struct grid *grid)
{
    int64_t side = grid->orientation == HEXAGONAL ? grid->hex_side : 0;
    struct position sides = {grid->stagger_x ? side : 0, grid->stagger_x ? 0 : side};
    struct position corner = {(grid->tile_width - sides.x) / 2, (grid->tile_height - sides.y) / 2};
    return (struct hex_metrics){corner, {corner.x + sides.x, corner.y + sides.y}};
}

static inline bool grid_is_staggered(const struct grid *grid)
{
    return grid->orientation == STAGGERED || grid->orientation == HEXAGONAL;
}

/* 1 if this row or column of a staggered grid is the shifted kind, else 0. */
static inline int64_t grid_stagger(const struct grid *grid, int64_t index)
{
    return (index & 1) ^ grid->stagger_even;
}

/* The x of an isometric map's top corner. */
static inline int64_t grid_apex(const struct grid *grid)
{
    return grid->rows * grid->tile_width / 2;
}

/* With the origin on the left, rows lie in reverse order. Each of these undoes itself. */
static inline int64_t grid_row_from_top(const struct grid *grid, int64_t y)
{
    return grid->origin_left ? grid->rows - 1 - y : y;
}

static inline struct rect grid_cells_from_top(const struct grid *grid, struct rect cells)
{
    if (!grid->origin_left)
        return cells;
    return (struct rect){cells.left, grid->rows - cells.bottom, cells.right,
                         grid->rows - cells.top};
}

/* The result is in half pixels, which isometric grids need. */
static inline struct position grid_anchor(const struct grid *grid, int64_t x, int64_t y)
{
    int64_t width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == ORTHOGONAL)
        return (struct position){2 * x * width, 2 * (y + 1) * height};
    if (grid->orientation == ISOMETRIC) {
        y = grid_row_from_top(grid, y);
        return (struct position){2 * grid_apex(grid) + (x - y - 1) * width, (x + y + 2) * height};
    }
    if (grid->orientation == OBLIQUE)
        return (struct position){2 * (x * width + (y + 1) * grid->skew_x),
                                 2 * ((y + 1) * height + x * grid->skew_y)};
    struct hex_metrics hex = grid_hex_metrics(grid);
    int64_t across = grid->stagger_x ? x : 2 * x + grid_stagger(grid, y);
    int64_t down = grid->stagger_x ? 2 * y + grid_stagger(grid, x) : y;
    return (struct position){2 * across * hex.pitch.x,
                             2 * ((down + 1) * hex.pitch.y + hex.corner.y)};
}

enum { MAX_CELL_CORNERS = 8, MAX_CELL_NEIGHBORS = 6 };

/* The corners of any cell, clockwise, from its anchor. Returns how many; some may coincide. */
size_t grid_cell_corners(const struct grid *grid, struct point corners[MAX_CELL_CORNERS]);
/* The middle of a cell. Fractions lie between the middles of the cells round them. */
struct point grid_cell_middle(const struct grid *grid, struct point cell);
struct position grid_cell_at(const struct grid *grid, struct point pixel);
/* The cells that share an edge with `cell`. Returns how many. */
size_t grid_neighbors(const struct grid *grid, struct position cell,
                      struct position neighbors[MAX_CELL_NEIGHBORS]);

/* The pixels of a block of cells. */
struct rect grid_pixel_rect(const struct grid *grid, struct rect cells);
/* A block that holds every cell whose anchor is in `anchors`. */
struct rect grid_cells_anchored_in(const struct grid *grid, struct rect anchors);
/* The same for an isometric grid, with x - y across and x + y down, y being from the top. */
struct rect grid_diagonals_anchored_in(const struct grid *grid, struct rect anchors);
/* This takes the coordinates of objects to map pixels. */
struct affine grid_projection(const struct grid *grid);
/* The size of a rectangle by which the grid repeats. */
struct position grid_period(const struct grid *grid);

/* Returns the smallest rectangle round the object, once `to_output` has moved it from its layer's
 * pixels. A point or a level line may give an empty one, which is still in its place. */
struct rect object_box(const struct grid *grid, const struct object *object,
                       struct affine to_output);

/* With an odd tile size, Tiled's isometric anchors stray by up to a pixel, depending on the cell
 * from which it starts to draw the layer. Real maps' pixels depend on that. */
struct wobble {
    struct position start;               /* It is that cell's anchor, in half pixels. */
    int64_t start_sum, start_difference; /* They are that cell's x + y and x - y. */
    /* Tiled moves by half a tile, rounded down, to the start of the first row, and again in every
     * other row. Each step is -1 for left, 1 for right, or 0. */
    int64_t first_step, odd_row_step;
};

static inline bool grid_wobbles(const struct grid *grid)
{
    return grid->orientation == ISOMETRIC && (grid->tile_width | grid->tile_height) & 1;
}

/* `corner` is the top-left of the layer's pixels, less the overhang of its tiles. */
struct wobble wobble_from(const struct grid *grid, struct position corner);
/* Replaces grid_anchor(), with `y` from the top. */
struct position wobble_anchor(const struct grid *grid, const struct wobble *wobble, int64_t x,
                              int64_t y);
