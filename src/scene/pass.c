/* This file has what all passes share, and the two simplest kinds: items and images. */
#include "scene/pass_private.h"

#include <stdlib.h>

static enum pixel_fit worse_fit(enum pixel_fit a, enum pixel_fit b)
{
    return a > b ? a : b;
}

enum pixel_fit pass_fit(const struct pass *pass)
{
    bool half_pixels = pass->kind == PASS_CELLS && pass->grid.orientation == ISOMETRIC &&
                       pass->grid.tile_height & 1;
    enum pixel_fit worst = half_pixels ? FIT_SHIFTED : FIT_WHOLE;
    for (size_t i = 0; i < pass->stamp_count; i++)
        worst = worse_fit(worst, stamp_fit(&pass->stamps[i]));
    for (size_t i = 0; i < pass->member_count; i++)
        worst = worse_fit(worst, pass_fit(&pass->members[i]));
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
        pass->has_animation |= stamp->source && stamp->source->animated;
    }
    for (size_t i = 0; i < pass->member_count; i++) {
        pass_settle(&pass->members[i], settling, arena, serial);
        pass->bounds = rect_union(pass->bounds, pass->members[i].bounds);
    }
    if (rect_is_empty(pass->reach))
        return;
    pass->bounds = pass->kind == PASS_CELLS ? pass_bounds_of_cells(pass) : pass->reach;
    if (pass->kind == PASS_ITEMS)
        pass->index = index_stamps(pass, arena);
    if (pass->kind == PASS_LATTICE)
        pass_settle_lattice(pass);
    if (pass->repeat_x) {
        pass->bounds.left = -FAR_COORDINATE;
        pass->bounds.right = FAR_COORDINATE;
    }
    if (pass->repeat_y) {
        pass->bounds.top = -FAR_COORDINATE;
        pass->bounds.bottom = FAR_COORDINATE;
    }
}

struct rect pass_steps_that_reach(const struct pass *pass, struct rect area, struct position step)
{
    struct rect reach = pass->reach;
    return (struct rect){floor_divide(area.left - reach.right, step.x) + 1,
                         floor_divide(area.top - reach.bottom, step.y) + 1,
                         ceil_divide(area.right - reach.left, step.x),
                         ceil_divide(area.bottom - reach.top, step.y)};
}

static void visit_image(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor)
{
    const struct stamp *stamp = &pass->stamps[0];
    struct position period = {stamp->sprite->width * pass->zoom.x,
                              stamp->sprite->height * pass->zoom.y};
    struct rect steps = pass_steps_that_reach(pass, area, period);
    struct rect copies = {pass->repeat_x ? steps.left : 0, pass->repeat_y ? steps.top : 0,
                          pass->repeat_x ? steps.right : 1, pass->repeat_y ? steps.bottom : 1};
    for (int64_t y = copies.top; y < copies.bottom; y++)
        for (int64_t x = copies.left; x < copies.right; x++)
            visitor->visit(visitor->context, stamp, (struct position){x * period.x, y * period.y},
                           (struct position){0, 0});
}

static void visit_items(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor)
{
    const struct position zero = {0, 0};
    size_t count = rect_index_search(pass->index, area, visitor->found);
    for (size_t i = 0; i < count; i++)
        visitor->visit(visitor->context, &pass->stamps[visitor->found[i]], zero, zero);
}

void pass_visit(const struct pass *pass, struct rect area, const struct stamp_visitor *visitor)
{
    if (!rects_overlap(pass->bounds, area))
        return;
    switch (pass->kind) {
    case PASS_CELLS:
        pass_visit_cells(pass, area, visitor);
        break;
    case PASS_ITEMS:
        visit_items(pass, area, visitor);
        break;
    case PASS_IMAGE:
        visit_image(pass, area, visitor);
        break;
    case PASS_SORTED:
        pass_visit_sorted(pass, area, visitor);
        break;
    case PASS_LATTICE:
        pass_visit_lattice(pass, area, visitor);
        break;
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
    if (pass->kind == PASS_CELLS)
        return pass_cells_may_touch(pass, area);
    if (pass->kind == PASS_ITEMS)
        return rect_index_search(pass->index, area, found) > 0;
    if (pass->kind != PASS_SORTED)
        return true;
    for (size_t i = 0; i < pass->member_count; i++)
        if (pass_may_touch(&pass->members[i], area, found))
            return true;
    return false;
}
