#include "scene/pass_private.h"

#include <limits.h>
#include <stdlib.h>

enum { ROW_BATCH = 256, WOBBLE_MARGIN = 3 };

/* Beyond any canvas, and small enough to be zoomed and added to. */
#define FAR (INT64_C(1) << 44)

enum pixel_fit pass_fit(const struct pass *pass)
{
    bool half_pixels = pass->kind == PASS_CELLS && pass->grid.orientation == ISOMETRIC &&
                       pass->grid.tile_height & 1;
    enum pixel_fit worst = half_pixels ? FIT_SHIFTED : FIT_WHOLE;
    for (size_t i = 0; i < pass->stamp_count; i++)
        if (stamp_fit(&pass->stamps[i]) > worst)
            worst = stamp_fit(&pass->stamps[i]);
    for (size_t i = 0; i < pass->member_count; i++) {
        enum pixel_fit fit = pass_fit(&pass->members[i]);
        worst = fit > worst ? fit : worst;
    }
    return worst;
}

bool pass_blends(const struct pass *pass)
{
    for (size_t i = 0; i < pass->stamp_count; i++)
        if (pass->stamps[i].mode != BLEND_NORMAL)
            return true;
    for (size_t i = 0; i < pass->member_count; i++)
        if (pass_blends(&pass->members[i]))
            return true;
    return false;
}

struct rect pass_reach_from(const struct pass *pass, struct rect anchors)
{
    return (struct rect){anchors.left + pass->reach.left, anchors.top + pass->reach.top,
                         anchors.right + pass->reach.right, anchors.bottom + pass->reach.bottom};
}

static struct rect cell_bounds(const struct pass *pass)
{
    return rect_moved(pass->cells->bounds, pass->cell_shift.x, pass->cell_shift.y);
}

static struct rect bounds_of_cells(const struct pass *pass)
{
    /* Every anchor lies within a cell of the layer's pixel rectangle. */
    const struct grid *grid = &pass->grid;
    int64_t margin =
        max64(grid->tile_width, grid->tile_height) + llabs(grid->hex_side) + WOBBLE_MARGIN;
    struct rect anchors = rect_grown(grid_pixel_rect(grid, cell_bounds(pass)), margin, margin);
    anchors = rect_moved(anchors, pass->origin.x, pass->origin.y);
    anchors = (struct rect){clamp64(anchors.left, -FAR, FAR), clamp64(anchors.top, -FAR, FAR),
                            clamp64(anchors.right, -FAR, FAR), clamp64(anchors.bottom, -FAR, FAR)};
    return pass_reach_from(pass, rect_magnified(anchors, pass->zoom));
}

static const struct rect_index *index_stamps(const struct pass *pass, struct arena *arena)
{
    struct rect *boxes = allocate(pass->stamp_count, sizeof *boxes);
    for (size_t i = 0; i < pass->stamp_count; i++)
        boxes[i] = pass->stamps[i].reach;
    const struct rect_index *index = rect_index_new(arena, boxes, pass->stamp_count);
    free(boxes);
    return index;
}

void pass_settle(struct pass *pass, const struct settling *settling, struct arena *arena,
                 uint64_t *serial)
{
    pass->zoom = settling->zoom;
    for (size_t i = 0; i < pass->stamp_count; i++) {
        struct stamp *stamp = &pass->stamps[i];
        *serial += 1;
        stamp_settle(stamp, settling, *serial);
        pass->reach = rect_union(pass->reach, stamp->reach);
        pass->animated |= stamp->source && stamp->source->animated;
    }
    for (size_t i = 0; i < pass->member_count; i++) {
        pass_settle(&pass->members[i], settling, arena, serial);
        pass->bounds = rect_union(pass->bounds, pass->members[i].bounds);
    }
    if (rect_is_empty(pass->reach))
        return;
    pass->bounds = pass->kind == PASS_CELLS ? bounds_of_cells(pass) : pass->reach;
    if (pass->kind == PASS_ITEMS)
        pass->index = index_stamps(pass, arena);
    if (pass->kind == PASS_LATTICE)
        pass_settle_lattice(pass);
    if (pass->repeat_x)
        pass->bounds = (struct rect){-FAR, pass->bounds.top, FAR, pass->bounds.bottom};
    if (pass->repeat_y)
        pass->bounds = (struct rect){pass->bounds.left, -FAR, pass->bounds.right, FAR};
}

/* The multiples of `step` by which the stamps can be moved and touch `area`. */
static struct rect steps_that_reach(const struct pass *pass, struct rect area, struct position step)
{
    struct rect reach = pass->reach;
    return (struct rect){floor_divide(area.left - reach.right, step.x) + 1,
                         floor_divide(area.top - reach.bottom, step.y) + 1,
                         ceil_divide(area.right - reach.left, step.x),
                         ceil_divide(area.bottom - reach.top, step.y)};
}

/* Where, in map pixels, the anchor of a cell must be for its stamp to touch `area`. */
static struct rect anchors_that_reach(const struct pass *pass, struct rect area)
{
    int64_t margin = grid_wobbles(&pass->grid) ? WOBBLE_MARGIN : 0;
    struct rect anchors = rect_grown(steps_that_reach(pass, area, pass->zoom), margin, margin);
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
    if (rects_overlap(rect_moved(stamp->reach, x, y), walk->area) &&
        !(pass->left_out && is_left_out(pass, cell)))
        walk->visitor.visit(walk->visitor.context, stamp, (struct position){x, y}, cell);
}

/* Visits the cells of row `y` from `first` up to `end`, `step` apart: -1, 1 or 2. */
static void walk_row(const struct walk *walk, int64_t y, int64_t first, int64_t end, int64_t step)
{
    const struct grid *grid = &walk->pass->grid;
    struct position anchor = grid_anchor(grid, first, y), next = grid_anchor(grid, first + step, y);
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
            if (code)
                visit_cell(walk, code, (struct position){x, y},
                           grid_wobbles(grid) ? wobble_anchor(grid, &pass->wobble, x, sum - x)
                                              : grid_anchor(grid, x, y));
        }
    }
}

static void visit_image(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor)
{
    const struct stamp *stamp = &pass->stamps[0];
    struct position period = {stamp->sprite->width * pass->zoom.x,
                              stamp->sprite->height * pass->zoom.y};
    struct rect steps = steps_that_reach(pass, area, period);
    struct rect copies = {pass->repeat_x ? steps.left : 0, pass->repeat_y ? steps.top : 0,
                          pass->repeat_x ? steps.right : 1, pass->repeat_y ? steps.bottom : 1};
    for (int64_t y = copies.top; y < copies.bottom; y++)
        for (int64_t x = copies.left; x < copies.right; x++)
            visitor->visit(visitor->context, stamp, (struct position){x * period.x, y * period.y},
                           (struct position){0, 0});
}

void pass_visit(const struct pass *pass, struct rect area, const struct stamp_visitor *visitor)
{
    if (!rects_overlap(pass->bounds, area))
        return;
    if (pass->kind == PASS_IMAGE) {
        visit_image(pass, area, visitor);
    } else if (pass->kind == PASS_ITEMS) {
        size_t count = rect_index_search(pass->index, area, visitor->found);
        for (size_t i = 0; i < count; i++)
            visitor->visit(visitor->context, &pass->stamps[visitor->found[i]],
                           (struct position){0, 0}, (struct position){0, 0});
    } else if (pass->kind == PASS_SORTED) {
        pass_visit_sorted(pass, area, visitor);
    } else if (pass->kind == PASS_LATTICE) {
        pass_visit_lattice(pass, area, visitor);
    } else if (pass->grid.orientation == ISOMETRIC) {
        walk_diagonals(&(struct walk){pass, area, *visitor}, anchors_that_reach(pass, area));
    } else {
        walk_rows(&(struct walk){pass, area, *visitor}, anchors_that_reach(pass, area));
    }
}

const struct pass *pass_parts(const struct pass *pass, size_t *count)
{
    *count = pass->kind == PASS_SORTED ? pass->member_count : 1;
    return pass->kind == PASS_SORTED ? pass->members : pass;
}

bool pass_may_touch(const struct pass *pass, struct rect area, uint32_t *found)
{
    if (!rects_overlap(pass->bounds, area))
        return false;
    for (size_t i = 0; i < pass->member_count; i++)
        if (pass_may_touch(&pass->members[i], area, found))
            return true;
    if (pass->kind == PASS_ITEMS)
        return rect_index_search(pass->index, area, found);
    if (pass->kind != PASS_CELLS)
        return pass->kind != PASS_SORTED;
    struct rect cells = grid_cells_anchored_in(&pass->grid, anchors_that_reach(pass, area));
    return cells_may_occupy(pass->cells,
                            rect_moved(cells, -pass->cell_shift.x, -pass->cell_shift.y));
}
