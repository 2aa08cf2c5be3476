/* Finds the tightest box round what a scene draws. Each side is sought from the outside in, and
 * only where the box could still grow, so the middle of a map is never looked at. */
#include "scene/build/steps.h"

#include "scene/build/view/canvas.h"

#include <math.h>
#include <stdlib.h>

/* An area is visited whole if it is no more than this many times as long as its pass's stamps. */
enum { STAMPS_A_SIDE = 8 };
enum side { LEFT, TOP, RIGHT, BOTTOM, SIDE_COUNT };

struct search {
    const struct scene *scene;
    const struct pass *pass;
    struct affine to_canvas; /* This takes the pass's pixels to those of `content`. */
    struct rect content;
    uint32_t *found;
};

/* Widens `extent` to hold a box, or starts it with the first. A box with no area counts too. The
 * slack keeps rounding errors from adding a pixel. */
static struct rect add_box(struct rect extent, struct point low, struct point high,
                           struct affine to_canvas, bool is_first)
{
    const double slack = 1e-6;
    struct point corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        struct point at = affine_apply(to_canvas, corners[i]);
        struct rect r = {floor64(at.x + slack), floor64(at.y + slack), ceil64(at.x - slack),
                         ceil64(at.y - slack)};
        if (is_first && i == 0)
            extent = r;
        extent = (struct rect){min64(extent.left, r.left), min64(extent.top, r.top),
                               max64(extent.right, r.right), max64(extent.bottom, r.bottom)};
    }
    return extent;
}

static struct rect outline_extent(const struct stamp *stamp, struct affine to_canvas)
{
    struct rect extent = {0};
    struct point radius = stamp->radius;
    for (size_t i = 0; i < stamp->outline->count; i++) {
        struct segment segment = stamp_segment(stamp, i);
        struct point a = segment.from, b = segment.to;
        struct point low = {fmin(a.x, b.x) - radius.x, fmin(a.y, b.y) - radius.y};
        struct point high = {fmax(a.x, b.x) + radius.x, fmax(a.y, b.y) + radius.y};
        extent = add_box(extent, low, high, to_canvas, i == 0);
    }
    return extent;
}

/* `blur` is how far, in its own pixels, interpolation spreads the sprite. */
static struct rect sprite_extent(const struct sprite *sprite, double blur, struct affine to_canvas)
{
    struct rect extent = {0};
    for (int64_t y = sprite->content.top; y < sprite->content.bottom; y++) {
        struct sprite_row row = sprite->rows[y];
        struct point low = {fmax(row.start - blur, 0), fmax((double)y - blur, 0)};
        struct point high = {fmin(row.end + blur, (double)sprite->width),
                             fmin((double)y + 1 + blur, (double)sprite->height)};
        if (row.start < row.end)
            extent = add_box(extent, low, high, to_canvas, y == sprite->content.top);
    }
    return extent;
}

/* Returns the pixels that a stamp touches, which may be fewer than its box holds. */
static struct rect stamp_extent(const struct search *search, const struct stamp *stamp,
                                struct affine to_canvas)
{
    struct position zoom = search->pass->zoom;
    /* All the frames of an animation get the same bounds. */
    struct rect reach = stamp->reach;
    if (stamp->source->animated)
        return add_box(reach, (struct point){(double)reach.left, (double)reach.top},
                       (struct point){(double)reach.right, (double)reach.bottom}, to_canvas, true);
    if (stamp->kind == STAMP_COPY) {
        struct affine place = {
            (double)zoom.x, 0, 0, (double)zoom.y, (double)stamp->corner.x, (double)stamp->corner.y};
        return sprite_extent(stamp->sprite, 0, affine_then(place, to_canvas));
    }
    if (stamp->kind == STAMP_WARP)
        return sprite_extent(stamp->sprite, search->scene->filter == FILTER_NEAREST ? 0 : 0.5,
                             affine_then(stamp->transform, to_canvas));
    return outline_extent(stamp, to_canvas);
}

static void include_stamp(void *context, const struct stamp *stamp, struct position shift,
                          struct position cell)
{
    (void)cell;
    struct search *search = context;
    struct affine to_canvas =
        affine_then(affine_shift((double)shift.x, (double)shift.y), search->to_canvas);
    if (rect_is_empty(search->content) ||
        !rect_contains(search->content, rect_transformed(stamp->reach, to_canvas)))
        search->content = rect_union(search->content, stamp_extent(search, stamp, to_canvas));
}

/* Returns how far `r` extends towards one side. A greater number is farther out. */
static int64_t outwards(struct rect r, enum side side)
{
    const int64_t distances[] = {-r.left, -r.top, r.right, r.bottom};
    return distances[side];
}

static int64_t area_outwards(const struct search *search, struct rect area, enum side side)
{
    return outwards(rect_transformed(area, search->to_canvas), side);
}

static void search_side(struct search *search, struct rect area, enum side side)
{
    const struct pass *pass = search->pass;
    bool may_grow = rect_is_empty(search->content) ||
                    area_outwards(search, area, side) > outwards(search->content, side);
    if (!may_grow || !pass_may_touch(pass, area, search->found))
        return;
    int64_t stamp_side = max64(max64(rect_width(pass->reach), rect_height(pass->reach)),
                               pass->grid.tile_width * pass->zoom.x);
    if (max64(rect_width(area), rect_height(area)) <= STAMPS_A_SIDE * stamp_side) {
        pass_visit(pass, area, &(struct stamp_visitor){include_stamp, search, search->found});
        return;
    }
    struct rect halves[2];
    rect_halve(area, rect_width(area) > rect_height(area), halves);
    bool outer = area_outwards(search, halves[1], side) > area_outwards(search, halves[0], side);
    search_side(search, halves[outer], side);
    search_side(search, halves[!outer], side);
}

/* A repeating image has no end, so it counts as far as the canvas goes. */
static void include_repeating_image(struct search *search)
{
    const struct pass *pass = search->pass;
    struct rect area = pass->bounds;
    struct rect canvas = rect_magnified(search->scene->view.flat_area, pass->zoom);
    if (pass->repeat_x)
        area = (struct rect){canvas.left, area.top, canvas.right, area.bottom};
    if (pass->repeat_y)
        area = (struct rect){area.left, canvas.top, area.right, canvas.bottom};
    search->content = rect_union(search->content, rect_transformed(area, search->to_canvas));
}

static void include_pass(struct search *search, const struct pass *whole, struct affine projection)
{
    size_t count;
    const struct pass *parts = pass_parts(whole, &count);
    search->to_canvas =
        affine_then(affine_scale(1 / (double)whole->zoom.x, 1 / (double)whole->zoom.y), projection);
    for (const struct pass *pass = parts; pass < parts + count; pass++) {
        search->pass = pass;
        if (rect_is_empty(pass->bounds))
            continue;
        if (pass->repeat_x || pass->repeat_y)
            include_repeating_image(search);
        else if (pass->kind != PASS_CELLS)
            pass_visit(pass, pass->bounds,
                       &(struct stamp_visitor){include_stamp, search, search->found});
        else
            for (enum side side = LEFT; side < SIDE_COUNT; side++)
                search_side(search, pass->bounds, side);
    }
}

/* Returns the box round the content, on the flat canvas or else in the view. */
static struct rect scene_content(const struct scene *scene, bool in_view)
{
    struct search search = {.scene = scene, .found = allocate(scene->max_items, sizeof(uint32_t))};
    for (size_t i = 0; i < scene->pass_count; i++)
        include_pass(&search, &scene->passes[i],
                     in_view ? scene->view.projection : affine_identity());
    for (size_t i = 0; in_view && i < scene->view_pass_count; i++)
        include_pass(&search, &scene->view_passes[i], affine_identity());
    free(search.found);
    return search.content;
}

/* Stamps depend on the scale, which may depend on the bounds, so the content is measured on a
 * scene of its own. The layers, frames and overlays of one map all get the same bounds. */
bool fit_to_content(struct builder *builder)
{
    struct scene_options plain = *builder->options;
    plain.framing = (struct framing){0};
    plain.overlays = (struct overlays){0};
    plain.selection.only_layer = NULL;
    plain.selection.slice = NULL;
    plain.time = 0;
    plain.is_last = false;
    plain.warnings = NULL;
    if (plain.shrink_box.x || plain.fit_box.x || plain.fill_box.x) {
        plain.shrink_box = (struct position){0};
        plain.fit_box = (struct position){0};
        plain.fill_box = (struct position){0};
        plain.tile_size = 0;
        plain.scale = (struct ratio){1, 1};
    }
    struct scene *whole = scene_new(builder->world, &plain, builder->images, builder->err);
    if (!whole)
        return false;
    struct view *view = &builder->view;
    struct rect canvas = rect_union(view->flat_area, view->area);
    view->flat_area = scene_content(whole, false);
    view->area = view->projected ? scene_content(whole, true) : view->flat_area;
    scene_free(whole);
    if (rect_is_empty(view->area))
        return FAIL(builder->err, "%s: nothing is drawn, so %s gives no picture",
                    builder->world->path, setting_name(SETTING_CONTENT_BOUNDS));
    return check_canvas_size(builder, rect_union(canvas, rect_union(view->flat_area, view->area)));
}
