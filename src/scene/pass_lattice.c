/* A lattice gives each cell of a grid a border or its coordinates. It stores nothing for a cell. */
#include "scene/pass_private.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct affine zoomed_placement(const struct pass *pass)
{
    return affine_then(pass->lattice.placement,
                       affine_scale((double)pass->zoom.x, (double)pass->zoom.y));
}

void pass_settle_lattice(struct pass *pass)
{
    pass->reach = rect_grown(pass->reach, pass->lattice.longest_label / 2 + 1, 1);
    struct rect map_pixels = rect_grown(grid_pixel_rect(&pass->grid, pass->lattice.cells), 1, 1);
    pass->bounds = pass_reach_from(pass, rect_transformed(map_pixels, zoomed_placement(pass)));
}

static size_t stamp_number(char character)
{
    static const char characters[] = COORDINATE_CHARACTERS;
    return (size_t)(strchr(characters, character) - characters);
}

static void write_coordinates(const struct pass *pass, struct position cell, struct position at,
                              const struct stamp_visitor *visitor)
{
    char label[48];
    snprintf(label, sizeof label, "%" PRId64 ",%" PRId64, cell.x, cell.y);
    int64_t width = 0;
    for (const char *character = label; *character; character++)
        width += pass->lattice.advances[stamp_number(*character)];
    at.x -= width / 2;
    for (const char *character = label; *character; character++) {
        size_t number = stamp_number(*character);
        visitor->visit(visitor->context, &pass->stamps[number], at, cell);
        at.x += pass->lattice.advances[number];
    }
}

/* Returns a block that holds every cell whose mark touches `area`. */
static struct rect cells_that_reach(const struct pass *pass, struct rect area)
{
    struct affine to_map;
    affine_invert(zoomed_placement(pass), &to_map);
    struct rect reach = pass->reach;
    struct rect anchors = {area.left - reach.right, area.top - reach.bottom,
                           area.right - reach.left, area.bottom - reach.top};
    anchors = rect_grown(rect_transformed(anchors, to_map), 1, 1);
    return rect_intersection(grid_cells_anchored_in(&pass->grid, anchors), pass->lattice.cells);
}

void pass_visit_lattice(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor)
{
    const struct lattice *lattice = &pass->lattice;
    struct affine to_pass = zoomed_placement(pass);
    struct rect cells = cells_that_reach(pass, area);
    struct position stride = lattice->stride;
    struct position first = {ceil_divide(cells.left, stride.x) * stride.x,
                             ceil_divide(cells.top, stride.y) * stride.y};
    for (int64_t y = first.y; y < cells.bottom; y += stride.y) {
        for (int64_t x = first.x; x < cells.right; x += stride.x) {
            struct position cell = {x, y};
            struct position halves = grid_anchor(&pass->grid, x, y);
            struct point anchor =
                affine_apply(to_pass, (struct point){(double)halves.x / 2, (double)halves.y / 2});
            /* Anchors fall on whole or half pixels; this keeps rounding errors from deciding. */
            struct position at = {floor64(anchor.x + 0.25), floor64(anchor.y + 0.25)};
            if (!rects_overlap(rect_moved(pass->reach, at.x, at.y), area))
                continue;
            if (lattice->advances)
                write_coordinates(pass, cell, at, visitor);
            else
                visitor->visit(visitor->context, pass->stamps, at, cell);
        }
    }
}
