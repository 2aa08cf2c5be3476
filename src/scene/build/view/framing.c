/* Chooses which part of the picture is shown, and at what size. */
#include "scene/build/steps.h"

#include "base/names.h"
#include "base/stated_limits.h"
#include "scene/build/layers/object_layer.h"
#include "scene/build/named_cells.h"
#include "scene/build/view/canvas.h"

#include <inttypes.h>
#include <string.h>

#define RECTANGLE_FORMAT "%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64
#define RECTANGLE_PARTS(r) (r).left, (r).top, rect_width(r), rect_height(r)

static bool check_window_size(struct builder *builder)
{
    struct rect window = builder->view.window;
    if (max64(rect_width(window), rect_height(window)) <= MAX_CANVAS_SIDE)
        return true;
    return FAIL(builder->err,
                "%s: the part to show is %" PRId64 " x %" PRId64
                " before scaling, past the limit of %" PRId64 " pixels a side",
                builder->world->path, rect_width(window), rect_height(window), MAX_CANVAS_SIDE);
}

/* A crop that is only partly outside the picture is drawn, so the builder's error is a warning. */
static bool tolerate_if_partly_inside(struct builder *builder, bool overlaps)
{
    if (overlaps)
        warn(builder->options->warnings, "%s", builder->err->message);
    return overlaps;
}

static bool crop_to_pixels(struct builder *builder, struct rect crop)
{
    struct view *view = &builder->view;
    struct rect picture = view->area;
    view->window = rect_moved(crop, picture.left, picture.top);
    if (!check_window_size(builder))
        return false;
    if (rect_contains(picture, view->window))
        return true;
    bool overlaps = rects_overlap(picture, view->window);
    error_set(builder->err,
              "%s: %s " RECTANGLE_FORMAT " is %soutside the picture, which is %" PRId64
              " x %" PRId64 " before scaling",
              builder->world->path, setting_name(SETTING_CROP), RECTANGLE_PARTS(crop),
              overlaps ? "partly " : "", rect_width(picture), rect_height(picture));
    return tolerate_if_partly_inside(builder, overlaps);
}

static bool crop_to_cells(struct builder *builder, struct rect cells)
{
    struct view *view = &builder->view;
    struct layer_place first = builder_map_place(builder, 0);
    struct rect flat =
        rect_moved(grid_pixel_rect(&first.grid, cells), first.origin.x, first.origin.y);
    view->window = rect_transformed(flat, view->projection);
    if (!check_window_size(builder))
        return false;
    bool is_lone = builder->world->map_count == 1;
    struct rect wanted = is_lone ? cells : flat;
    struct rect present = is_lone ? cells_on_canvas(first.map) : view->flat_area;
    if (rect_contains(present, wanted))
        return true;
    bool overlaps = rects_overlap(present, wanted);
    error_set(builder->err, "%s%s " RECTANGLE_FORMAT, overlaps ? "part of " : "",
              setting_name(SETTING_CROP_CELLS), RECTANGLE_PARTS(cells));
    fail_outside_map(builder);
    return tolerate_if_partly_inside(builder, overlaps);
}

/* These are the ways in which an object can match what was typed, from worst to best. */
enum match_rank { MATCHES_CLASS_OR_GLOB, MATCHES_IN_OTHER_CASE, MATCHES_EXACTLY };

static enum match_rank match_rank(struct arena *scratch, const char *typed,
                                  const struct object *object)
{
    if (!strcmp(object->name, typed))
        return MATCHES_EXACTLY;
    if (!strcmp(name_fold_case(scratch, object->name), name_fold_case(scratch, typed)))
        return MATCHES_IN_OTHER_CASE;
    return MATCHES_CLASS_OR_GLOB;
}

/* `found` is not empty. */
static struct found_object best_match(struct builder *builder, struct arena *scratch,
                                      const found_object_list *found)
{
    const char *typed = builder->options->framing.crop_object;
    struct found_object best = found->items[0];
    enum match_rank best_rank = MATCHES_CLASS_OR_GLOB;
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) {
        enum match_rank rank = match_rank(scratch, typed, found->items[i].object);
        if (rank > best_rank) {
            best = found->items[i];
            best_rank = rank;
            count = 0;
        }
        if (rank == best_rank)
            count++;
    }
    if (count > 1)
        warn(builder->options->warnings, "%s:%d: %zu objects %s '%s'; %s takes the first",
             builder->world->maps[best.member].map->path, best.object->line, count,
             best_rank == MATCHES_CLASS_OR_GLOB ? "match" : "are called", typed,
             setting_name(SETTING_CROP_OBJECT));
    return best;
}

static bool find_object(struct builder *builder, struct found_object *chosen)
{
    const struct framing *framing = &builder->options->framing;
    struct arena scratch = {0};
    found_object_list found = objects_find(&scratch, builder->world, framing->crop_object);
    bool is_there = found.count && framing->crop_match <= found.count;
    if (!is_there)
        objects_describe_miss(builder->world, framing->crop_object, builder->err);
    else if (framing->crop_match)
        *chosen = found.items[framing->crop_match - 1];
    else
        *chosen = best_match(builder, &scratch, &found);
    arena_free(&scratch);
    return is_there;
}

static bool crop_to_object(struct builder *builder, struct found_object found)
{
    struct layer_place place = builder_map_place(builder, found.member);
    place.layer = found.layer;
    const char *path = place.map->path;
    const char *name = found.object->name;
    int line = found.object->line;
    struct view *view = &builder->view;
    view->window = object_view_box(builder, &place, found.object);
    if (rect_is_empty(view->window))
        return FAIL(builder->err, "%s:%d: object '%s' has no area to crop to", path, line, name);
    if (!check_window_size(builder))
        return false;
    if (!rects_overlap(view->window, view->area))
        return FAIL_AS(builder->err, ERROR_OBJECT_OUTSIDE,
                       "%s:%d: object '%s' is outside the picture", path, line, name);
    return true;
}

static bool crop(struct builder *builder)
{
    const struct framing *framing = &builder->options->framing;
    builder->view.window = builder->view.area;
    if (!rect_is_empty(framing->crop))
        return crop_to_pixels(builder, framing->crop);
    if (!rect_is_empty(framing->crop_cells))
        return crop_to_cells(builder, framing->crop_cells);
    if (!framing->crop_object)
        return true;
    struct found_object found;
    return find_object(builder, &found) ? crop_to_object(builder, found) : false;
}

/* Returns the scale at which `shown` just covers the box, or else just fits in it. */
static struct ratio scale_to_box(struct position shown, struct position box, bool covers)
{
    bool width_needs_more = box.x * shown.y > box.y * shown.x;
    return width_needs_more == covers ? ratio_of(box.x, shown.x) : ratio_of(box.y, shown.y);
}

static void choose_scale(struct builder *builder, struct position shown)
{
    const struct scene_options *options = builder->options;
    const struct grid *grid = &builder->world->maps[0].map->grid;
    struct view *view = &builder->view;
    struct ratio scale = options->scale.numerator ? options->scale : (struct ratio){1, 1};
    if (options->fill_box.x) {
        scale = scale_to_box(shown, options->fill_box, true);
    } else if (options->fit_box.x) {
        scale = scale_to_box(shown, options->fit_box, false);
    } else if (options->shrink_box.x) {
        struct position box = {min64(options->shrink_box.x, shown.x),
                               min64(options->shrink_box.y, shown.y)};
        scale = scale_to_box(shown, box, false);
    } else if (options->tile_size) {
        view->scale_x = ratio_of(options->tile_size, grid->tile_width);
        view->scale_y = ratio_of(options->tile_size, grid->tile_height);
        return;
    }
    view->scale_x = scale;
    view->scale_y = scale;
}

/* A side that would round to nothing shrinks only as far as one pixel. */
static struct ratio keep_a_pixel(struct ratio scale, int64_t length)
{
    return length * scale.numerator < scale.denominator ? ratio_of(1, length) : scale;
}

static bool set_scale(struct builder *builder)
{
    struct view *view = &builder->view;
    struct position shown = rect_size(view->window);
    if (rect_is_empty(view->window))
        return FAIL(builder->err,
                    "%s: the picture would be empty: it is %" PRId64 " x %" PRId64
                    " before scaling",
                    builder->world->path, shown.x, shown.y);
    choose_scale(builder, shown);
    if (!builder->options->framing.viewport.x) {
        view->scale_x = keep_a_pixel(view->scale_x, shown.x);
        view->scale_y = keep_a_pixel(view->scale_y, shown.y);
    }
    struct ratio x = view->scale_x, y = view->scale_y;
    view->anchor = (struct position){view->window.left, view->window.top};
    view->size = (struct position){shown.x * x.numerator / x.denominator,
                                   shown.y * y.numerator / y.denominator};
    int64_t zoom = max64(view_zoom(view).x, view_zoom(view).y);
    if (zoom > MAX_SCALE)
        return FAIL(builder->err, "%s: the scale passes the limit of %" PRId64,
                    builder->world->path, MAX_SCALE);
    /* The projector's fixed point has room for no more. */
    struct rect all = rect_union(view->flat_area, view->area);
    if (view->projected && zoom > 1 &&
        max64(rect_width(all), rect_height(all)) * zoom > MAX_CANVAS_SIDE)
        return FAIL(builder->err,
                    "%s: the whole isometric view, enlarged, passes the limit of %" PRId64
                    " pixels a side",
                    builder->world->path, MAX_CANVAS_SIDE);
    return true;
}

/* Finds the point of the view that the options aim at, or else the middle of the window. */
static bool find_center(struct builder *builder, struct point *center)
{
    const struct framing *framing = &builder->options->framing;
    struct rect window = builder->view.window;
    *center = (struct point){(double)(window.left + window.right) / 2,
                             (double)(window.top + window.bottom) / 2};
    if (!framing->has_center)
        return true;
    if (!check_named_cell(builder, SETTING_CENTER, framing->center))
        return false;
    *center = affine_apply(builder->view.projection, named_cell_middle(builder, framing->center));
    return true;
}

/* Returns the first of `length` output pixels whose middle is `distance` from the window's edge. */
static int64_t centered_start(double distance, int64_t length, struct ratio scale)
{
    double middle = distance * (double)scale.numerator / (double)scale.denominator;
    return floor64(middle - (double)length / 2 + 0.5);
}

/* Returns the corner of the `size` output pixels that lie round a point of the view. */
static struct position centered_corner(const struct view *view, struct point center,
                                       struct position size)
{
    return (struct position){
        centered_start(center.x - (double)view->window.left, size.x, view->scale_x),
        centered_start(center.y - (double)view->window.top, size.y, view->scale_y)};
}

static bool aim_camera(struct builder *builder)
{
    struct view *view = &builder->view;
    struct point center;
    if (!find_center(builder, &center))
        return false;
    builder->has_camera = true;
    builder->camera = affine_apply(view_to_flat(view), center);
    struct position size = builder->options->framing.viewport;
    struct position corner = centered_corner(view, center, size);
    view_narrow(view, rect_at(corner.x, corner.y, size.x, size.y));
    return check_window_size(builder);
}

/* Unlike a camera, the box stops at the picture's edges. */
static bool cut_to_fill_box(struct builder *builder)
{
    struct view *view = &builder->view;
    struct point center;
    if (!find_center(builder, &center))
        return false;
    struct position size = builder->options->fill_box;
    struct position corner = centered_corner(view, center, size);
    view_narrow(view, rect_at(clamp64(corner.x, 0, view->size.x - size.x),
                              clamp64(corner.y, 0, view->size.y - size.y), size.x, size.y));
    return true;
}

static void set_transforms(struct builder *builder)
{
    struct view *view = &builder->view;
    struct affine scale =
        affine_scale((double)view->scale_x.numerator / (double)view->scale_x.denominator,
                     (double)view->scale_y.numerator / (double)view->scale_y.denominator);
    view->to_output =
        affine_then(affine_shift((double)-view->anchor.x, (double)-view->anchor.y), scale);
    struct affine to_flat =
        affine_shift((double)-builder->canvas_corner.x, (double)-builder->canvas_corner.y);
    view->world_to_output = affine_then(affine_then(to_flat, view->projection), view->to_output);
}

/* The window has been chosen. */
static bool frame_window(struct builder *builder)
{
    const struct framing *framing = &builder->options->framing;
    if (!set_scale(builder))
        return false;
    set_transforms(builder);
    if (framing->viewport.x)
        return aim_camera(builder);
    if (builder->options->fill_box.x)
        return cut_to_fill_box(builder);
    return true;
}

bool frame_view(struct builder *builder)
{
    builder->view.canvas_corner = builder->canvas_corner;
    return crop(builder) ? frame_window(builder) : false;
}

bool view_move_to_object(struct view *view, const struct world *world,
                         const struct scene_options *options, struct image_store *images,
                         struct found_object found, struct error *err)
{
    /* Framing selects no layers and makes no art, so the builder needs no more than this. */
    struct arena scratch = {0};
    struct builder builder = {.arena = &scratch,
                              .world = world,
                              .options = options,
                              .images = images,
                              .err = err,
                              .view = *view,
                              .canvas_corner = view->canvas_corner};
    builder.view.skipped = (struct position){0};
    bool moved = crop_to_object(&builder, found) ? frame_window(&builder) : false;
    if (moved)
        *view = builder.view;
    arena_free(&scratch);
    return moved;
}
