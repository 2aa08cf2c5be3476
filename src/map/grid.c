#include "map/grid.h"

#include <string.h>

/* This takes the corners of cells to pixels. */
static struct affine oblique_lattice(const struct grid *grid)
{
    return (struct affine){.xx = (double)grid->tile_width,
                           .xy = (double)grid->skew_x,
                           .yx = (double)grid->skew_y,
                           .yy = (double)grid->tile_height};
}

static struct rect staggered_pixel_rect(const struct grid *grid, struct rect cells)
{
    struct hex_metrics hex = grid_hex_metrics(grid);
    int64_t columns = rect_width(cells), rows = rect_height(cells);
    if (grid->stagger_x) {
        int64_t top = 2 * cells.top + (columns > 1 ? 0 : grid_stagger(grid, cells.left));
        return rect_at(cells.left * hex.pitch.x, top * hex.pitch.y,
                       columns * hex.pitch.x + hex.corner.x,
                       (2 * rows + (columns > 1)) * hex.pitch.y);
    }
    int64_t left = 2 * cells.left + (rows > 1 ? 0 : grid_stagger(grid, cells.top));
    return rect_at(left * hex.pitch.x, cells.top * hex.pitch.y,
                   (2 * columns + (rows > 1)) * hex.pitch.x, rows * hex.pitch.y + hex.corner.y);
}

struct rect grid_pixel_rect(const struct grid *grid, struct rect cells)
{
    int64_t width = grid->tile_width, height = grid->tile_height;
    if (grid_is_staggered(grid))
        return staggered_pixel_rect(grid, cells);
    if (grid->orientation == OBLIQUE)
        return rect_transformed(cells, oblique_lattice(grid));
    if (grid->orientation == ORTHOGONAL)
        return rect_magnified(cells, (struct position){width, height});
    cells = grid_cells_from_top(grid, cells);
    int64_t span = rect_width(cells) + rect_height(cells);
    return rect_at(grid_apex(grid) + (cells.left - cells.bottom) * width / 2,
                   (cells.left + cells.top) * height / 2, span * width / 2, span * height / 2);
}

/* The whole numbers whose multiples of `step` lie in `area`. */
static struct rect multiples_in(struct rect area, int64_t step_x, int64_t step_y)
{
    return (struct rect){ceil_divide(area.left, step_x), ceil_divide(area.top, step_y),
                         ceil_divide(area.right, step_x), ceil_divide(area.bottom, step_y)};
}

struct rect grid_diagonals_anchored_in(const struct grid *grid, struct rect anchors)
{
    struct rect halves =
        rect_magnified(rect_moved(anchors, -grid_apex(grid), 0), (struct position){2, 2});
    return rect_moved(multiples_in(halves, grid->tile_width, grid->tile_height), 1, -2);
}

struct rect grid_cells_anchored_in(const struct grid *grid, struct rect anchors)
{
    const struct rect everywhere = {-(INT64_C(1) << 40), -(INT64_C(1) << 40), INT64_C(1) << 40,
                                    INT64_C(1) << 40};
    if (grid->orientation == ORTHOGONAL)
        return rect_moved(multiples_in(anchors, grid->tile_width, grid->tile_height), 0, -1);
    if (grid->orientation == ISOMETRIC) {
        struct rect d = grid_diagonals_anchored_in(grid, anchors);
        struct rect doubled = {d.top + d.left, d.top - d.right, d.bottom + d.right,
                               d.bottom - d.left + 1};
        return grid_cells_from_top(grid, rect_in_steps(doubled, (struct position){2, 2}));
    }
    if (grid->orientation == OBLIQUE) {
        struct affine to_cells;
        if (!affine_invert(oblique_lattice(grid), &to_cells))
            return everywhere;
        return rect_grown(rect_moved(rect_transformed(anchors, to_cells), 0, -1), 1, 1);
    }
    struct hex_metrics hex = grid_hex_metrics(grid);
    if (hex.pitch.x <= 0 || hex.pitch.y <= 0)
        return everywhere;
    struct rect steps =
        multiples_in(rect_moved(anchors, 0, -hex.pitch.y - hex.corner.y), hex.pitch.x, hex.pitch.y);
    return rect_in_steps(steps,
                         grid->stagger_x ? (struct position){1, 2} : (struct position){2, 1});
}

struct affine grid_projection(const struct grid *grid)
{
    double width = (double)grid->tile_width, height = (double)grid->tile_height;
    if (grid->orientation == ISOMETRIC) {
        double slope = width / (2 * height), apex = (double)grid_apex(grid);
        struct affine from_top = {.xx = slope, .xy = -slope, .yx = 0.5, .yy = 0.5, .dx = apex};
        struct affine reverse_rows = {.xx = 1, .yy = -1, .dy = (double)grid->rows * height};
        return grid->origin_left ? affine_then(reverse_rows, from_top) : from_top;
    }
    if (grid->orientation == OBLIQUE)
        return (struct affine){.xx = 1,
                               .xy = (double)grid->skew_x / height,
                               .yx = (double)grid->skew_y / width,
                               .yy = 1};
    return affine_shift(0, 0);
}

struct position grid_period(const struct grid *grid)
{
    if (!grid_is_staggered(grid))
        return (struct position){grid->tile_width, grid->tile_height};
    struct position pitch = grid_hex_metrics(grid).pitch;
    return (struct position){max64(1, pitch.x * (grid->stagger_x ? 1 : 2)),
                             max64(1, pitch.y * (grid->stagger_x ? 2 : 1))};
}

struct wobble wobble_from(const struct grid *grid, struct position corner)
{
    int64_t width = grid->tile_width, height = grid->tile_height;
    double down = (double)corner.y / (double)height;
    double across = (double)(corner.x - grid_apex(grid)) / (double)width;
    int64_t x = floor64(down + across), y = floor64(down - across);
    struct position start = {2 * (grid_apex(grid) - width / 2) + (x - y) * width,
                             (x + y + 2) * height};
    bool from_row_above = start.y - 2 * corner.y > 2 * (height / 2);
    bool in_left_half = 2 * corner.x - start.x < 2 * (width / 2);
    int64_t sideways = in_left_half ? -1 : 1;
    return (struct wobble){
        .start = {start.x, start.y - (from_row_above ? 2 * (height / 2) : 0)},
        .start_sum = x + y - from_row_above,
        .start_difference = x - y,
        .first_step = from_row_above ? sideways : 0,
        .odd_row_step = from_row_above == in_left_half ? 1 : -1,
    };
}

struct position wobble_anchor(const struct grid *grid, const struct wobble *wobble, int64_t x,
                              int64_t y)
{
    int64_t row = x + y - wobble->start_sum;
    int64_t steps = wobble->first_step + (row & 1 ? wobble->odd_row_step : 0);
    int64_t row_start = (wobble->start.x + 2 * steps * (grid->tile_width / 2)) / 2;
    return (struct position){2 * row_start +
                                 (x - y - wobble->start_difference - steps) * grid->tile_width,
                             wobble->start.y + row * grid->tile_height};
}

/* The result leads from the object's own coordinates to its layer's pixels. Tiles and text stand
 * upright, and other shapes lie on the grid. */
static struct affine place_object(const struct grid *grid, const struct object *object)
{
    struct affine projection = grid_projection(grid);
    struct point origin = affine_apply(projection, (struct point){object->x, object->y});
    projection.dx = 0;
    projection.dy = 0;
    bool is_upright = object->gid || object->shape == SHAPE_TEXT;
    struct affine shaping = is_upright ? affine_shift(0, 0) : projection;
    struct affine turned = affine_then(shaping, affine_turn(object->rotation));
    return affine_then(turned, affine_shift(origin.x, origin.y));
}

struct rect object_box(const struct grid *grid, const struct object *object,
                       struct affine to_output)
{
    to_output = affine_then(place_object(grid, object), to_output);
    if (!object->gid && object->point_count)
        return rect_around(object->points, object->point_count, to_output);
    struct point start = {0, 0}, size = {object->width, object->height};
    const struct tileset_entry *entry =
        object->gid ? tileset_list_find(object->tilesets, object->gid) : NULL;
    if (entry) {
        const struct tileset *tileset = entry->tileset;
        struct point usual = {grid->orientation == ISOMETRIC ? 0.5 : 0, 1};
        struct point alignment = tileset->aligned ? tileset->alignment : usual;
        size.x = size.x != 0 ? size.x : (double)tileset->tile_width;
        size.y = size.y != 0 ? size.y : (double)tileset->tile_height;
        start = (struct point){(double)tileset->tile_offset.x - alignment.x * size.x,
                               (double)tileset->tile_offset.y - alignment.y * size.y};
    }
    return rect_around_box(start, (struct point){start.x + size.x, start.y + size.y}, to_output);
}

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
