/* A pass of cells works out which of them can reach a rectangle, and walks through those in the
 * order in which Tiled draws the grid. */
#include "scene/pass_private.h"

#include <limits.h>
#include <stdlib.h>

enum { ROW_BATCH = 256 };   /* This many cells are read at a time. */
enum { WOBBLE_MARGIN = 3 }; /* No anchor strays by more pixels than this (see map/grid.h). */

static struct rect cell_bounds(const struct pass *pass)
{
    return rect_moved(pass->cells->bounds, pass->cell_shift.x, pass->cell_shift.y);
}

struct rect pass_bounds_of_cells(const struct pass *pass)
{
    /* Every anchor lies within a cell of the layer's pixel rectangle. */
    const struct grid *grid = &pass->grid;
    int64_t margin =
        max64(grid->tile_width, grid->tile_height) + llabs(grid->hex_side) + WOBBLE_MARGIN;
    struct rect anchors = rect_grown(grid_pixel_rect(grid, cell_bounds(pass)), margin, margin);
    anchors = rect_moved(anchors, pass->origin.x, pass->origin.y);
    const int64_t limit = FAR_COORDINATE;
    anchors = (struct rect){
        clamp64(anchors.left, -limit, limit), clamp64(anchors.top, -limit, limit),
        clamp64(anchors.right, -limit, limit), clamp64(anchors.bottom, -limit, limit)};
    return pass_reach_from(pass, rect_magnified(anchors, pass->zoom));
}

/* Returns where, in map pixels, the anchor of a cell must be for its stamp to touch `area`. */
static struct rect anchors_that_reach(const struct pass *pass, struct rect area)
{
    int64_t margin = grid_wobbles(&pass->grid) ? WOBBLE_MARGIN : 0;
    struct rect anchors = rect_grown(pass_steps_that_reach(pass, area, pass->zoom), margin, margin);
    return rect_moved(anchors, -pass->origin.x, -pass->origin.y);
}

struct walk {
    const struct pass *pass;
    struct rect area;
    struct stamp_visitor visitor;
};

static bool is_left_out(const struct pass *pass, struct position cell)
{
    size_t offset =
        cells_offset(pass->cells, cell.x - pass->cell_shift.x, cell.y - pass->cell_shift.y);
    return pass->left_out[offset / CHAR_BIT] >> offset % CHAR_BIT & 1;
}

/* `anchor` is in half pixels of the map. */
static inline void visit_cell(const struct walk *walk, uint32_t code, struct position cell,
                              struct position anchor)
{
    const struct pass *pass = walk->pass;
    const struct stamp *stamp = &pass->stamps[code];
    int64_t x = (anchor.x + 2 * pass->origin.x) * pass->zoom.x;
    int64_t y = (anchor.y + 2 * pass->origin.y) * pass->zoom.y;
    x = (x >> 1) + (x & stamp->half_step.x);
    y = (y >> 1) + (y & stamp->half_step.y);
    if (!rects_overlap(rect_moved(stamp->reach, x, y), walk->area))
        return;
    if (pass->left_out && is_left_out(pass, cell))
        return;
    walk->visitor.visit(walk->visitor.context, stamp, (struct position){x, y}, cell);
}

/* Visits the cells of row `y` from `first` up to `end`, `step` apart: -1, 1 or 2. */
static void walk_row(const struct walk *walk, int64_t y, int64_t first, int64_t end, int64_t step)
{
    const struct grid *grid = &walk->pass->grid;
    struct position anchor = grid_anchor(grid, first, y);
    struct position next = grid_anchor(grid, first + step, y);
    struct position advance = {next.x - anchor.x, next.y - anchor.y};
    struct position shift = walk->pass->cell_shift;
    uint32_t codes[ROW_BATCH];
    bool leftwards = step < 0;
    int64_t x = first;
    for (int64_t remaining = leftwards ? first - end : end - first; remaining > 0;
         remaining -= ROW_BATCH) {
        int64_t count = min64(remaining, ROW_BATCH);
        int64_t leftmost = leftwards ? x - count + 1 : x;
        cells_read_row(walk->pass->cells, leftmost - shift.x, y - shift.y, (size_t)count, codes);
        for (int64_t i = leftwards ? count - 1 : 0; i >= 0 && i < count; i += step) {
            if (codes[i])
                visit_cell(walk, codes[i], (struct position){x, y}, anchor);
            x += step;
            anchor = (struct position){anchor.x + advance.x, anchor.y + advance.y};
        }
    }
}

static void walk_rows(const struct walk *walk, struct rect anchors)
{
    const struct grid *grid = &walk->pass->grid;
    struct rect cells =
        rect_intersection(grid_cells_anchored_in(grid, anchors), cell_bounds(walk->pass));
    bool staggered = grid_is_staggered(grid);
    for (int64_t row = 0; row < rect_height(cells); row++) {
        int64_t y = grid->upwards && !staggered ? cells.bottom - 1 - row : cells.top + row;
        if (staggered && grid->stagger_x) {
            /* The row is a zigzag, whose upper cells are drawn before its lower ones. */
            int64_t first_is_lower = grid_stagger(grid, cells.left);
            walk_row(walk, y, cells.left + first_is_lower, cells.right, 2);
            walk_row(walk, y, cells.left + 1 - first_is_lower, cells.right, 2);
        } else if (grid->leftwards && !staggered) {
            walk_row(walk, y, cells.right - 1, cells.left - 1, -1);
        } else {
            walk_row(walk, y, cells.left, cells.right, 1);
        }
    }
}

/* An isometric map is drawn a diagonal at a time. Along each, x + y has one sum. */
static void walk_diagonals(const struct walk *walk, struct rect anchors)
{
    const struct pass *pass = walk->pass;
    const struct grid *grid = &pass->grid;
    struct rect cells = grid_cells_from_top(grid, cell_bounds(pass));
    struct rect diagonals = grid_diagonals_anchored_in(grid, anchors);
    int64_t end_sum = min64(diagonals.bottom, cells.right + cells.bottom - 1);
    for (int64_t sum = max64(diagonals.top, cells.left + cells.top); sum < end_sum; sum++) {
        int64_t first =
            max64(ceil_divide(sum + diagonals.left, 2), max64(cells.left, sum - cells.bottom + 1));
        int64_t end =
            min64(ceil_divide(sum + diagonals.right, 2), min64(cells.right, sum - cells.top + 1));
        for (int64_t x = first; x < end; x++) {
            int64_t y = grid_row_from_top(grid, sum - x);
            uint32_t code = cells_at(pass->cells, x - pass->cell_shift.x, y - pass->cell_shift.y);
            if (!code)
                continue;
            struct position anchor = grid_wobbles(grid)
                                         ? wobble_anchor(grid, &pass->wobble, x, sum - x)
                                         : grid_anchor(grid, x, y);
            visit_cell(walk, code, (struct position){x, y}, anchor);
        }
    }
}

void pass_visit_cells(const struct pass *pass, struct rect area,
                      const struct stamp_visitor *visitor)
{
    struct walk walk = {pass, area, *visitor};
    if (pass->grid.orientation == ISOMETRIC)
        walk_diagonals(&walk, anchors_that_reach(pass, area));
    else
        walk_rows(&walk, anchors_that_reach(pass, area));
}

bool pass_cells_may_touch(const struct pass *pass, struct rect area)
{
    struct rect cells = grid_cells_anchored_in(&pass->grid, anchors_that_reach(pass, area));
    return cells_may_occupy(pass->cells,
                            rect_moved(cells, -pass->cell_shift.x, -pass->cell_shift.y));
}
