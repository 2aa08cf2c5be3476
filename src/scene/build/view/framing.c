#include "scene/build/view/framing.h"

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
    return max64(rect_width(window), rect_height(window)) <= MAX_CANVAS_SIDE ||
           FAIL(builder->err,
                "%s: the part to show is %" PRId64 " x %" PRId64
                " before scaling, past the limit of %" PRId64 " pixels a side",
                builder->world->path, rect_width(window), rect_height(window), MAX_CANVAS_SIDE);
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
    if (overlaps)
        warn(builder->options->warnings, "%s", builder->err->message);
    return overlaps;
}

static bool crop_to_cells(struct builder *builder, struct rect cells)
{
    struct view *view = &builder->view;
    struct layer_site first = builder_map_site(builder, 0);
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
    if (overlaps)
        warn(builder->options->warnings, "%s", builder->err->message);
    return overlaps;
}

struct object_search {
    struct layer_site site;
    const struct object *first;
    size_t count;
    LIST(const char *) other_names;
};

/* Hidden objects count, since rooms are seldom meant to be seen. */
static struct object_search find_objects(struct builder *builder, struct arena *scratch,
                                         const char *name, bool in_any_case)
{
    struct object_search search = {0};
    const char *wanted = in_any_case ? name_fold_case(scratch, name) : name;
    for (size_t i = 0; i < builder->world->map_count; i++) {
        struct layer_site site = builder_map_site(builder, i);
        for (site.layer = site.map->layers; site.layer; site.layer = site.layer->next) {
            for (size_t k = 0; k < site.layer->object_count; k++) {
                const struct object *object = &site.layer->objects[k];
                const char *own = object->name;
                if (strcmp(in_any_case ? name_fold_case(scratch, own) : own, wanted) != 0) {
                    if (own[0])
                        ARENA_APPEND(scratch, search.other_names, own);
                    continue;
                }
                if (!search.first) {
                    search.site = site;
                    search.first = object;
                }
                search.count++;
            }
        }
    }
    return search;
}

static bool crop_to_object(struct builder *builder, const char *name)
{
    const char *path = builder->world->path;
    struct arena scratch = {0};
    struct object_search search = find_objects(builder, &scratch, name, false);
    if (!search.first)
        search = find_objects(builder, &scratch, name, true);
    const char *nearest =
        search.first ? NULL
                     : name_nearest(name, search.other_names.items, search.other_names.count);
    arena_free(&scratch);
    if (!search.first) {
        error_set(builder->err, "%s: %s '%s' matches no object", path,
                  setting_name(SETTING_CROP_OBJECT), name);
        if (nearest)
            error_append(builder->err, " (did you mean '%s'?)", nearest);
        return false;
    }
    path = search.site.map->path;
    int line = search.first->line;
    if (search.count > 1)
        warn(builder->options->warnings, "%s:%d: %zu objects are called '%s'; %s takes the first",
             path, line, search.count, name, setting_name(SETTING_CROP_OBJECT));
    struct view *view = &builder->view;
    view->window = object_view_box(builder, &search.site, search.first);
    if (rect_is_empty(view->window))
        return FAIL(builder->err, "%s:%d: object '%s' has no area to crop to", path, line, name);
    if (!check_window_size(builder))
        return false;
    return rects_overlap(view->window, view->area) ||
           FAIL_AS(builder->err, ERROR_OBJECT_OUTSIDE, "%s:%d: object '%s' is outside the picture",
                   path, line, name);
}

static bool crop(struct builder *builder)
{
    const struct framing *framing = &builder->options->framing;
    builder->view.window = builder->view.area;
    if (!rect_is_empty(framing->crop))
        return crop_to_pixels(builder, framing->crop);
    if (!rect_is_empty(framing->crop_cells))
        return crop_to_cells(builder, framing->crop_cells);
    if (framing->crop_object)
        return crop_to_object(builder, framing->crop_object);
    return true;
}

static bool set_scale(struct builder *builder)
{
    const struct scene_options *options = builder->options;
    const struct grid *grid = &builder->world->maps[0].map->grid;
    struct view *view = &builder->view;
    struct position shown = {rect_width(view->window), rect_height(view->window)};
    struct ratio x = options->scale.numerator ? options->scale : (struct ratio){1, 1};
    struct ratio y = x;
    if (options->fit_size) {
        x = ratio_of(options->fit_size, max64(options->fit_size, max64(shown.x, shown.y)));
        y = x;
    } else if (options->tile_size) {
        x = ratio_of(options->tile_size, grid->tile_width);
        y = ratio_of(options->tile_size, grid->tile_height);
    }
    view->scale_x = x;
    view->scale_y = y;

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
    return (view->size.x > 0 && view->size.y > 0) || options->framing.viewport.x ||
           FAIL(builder->err,
                "%s: the picture would be empty: its %" PRId64 " x %" PRId64
                " pixels scale to %" PRId64 " x %" PRId64,
                builder->world->path, shown.x, shown.y, view->size.x, view->size.y);
}

/* One axis of a viewport. Its pixels are some of those that the whole picture would have. */
struct camera_axis {
    int64_t anchor, skipped, first, end;
};

static struct camera_axis aim_axis(double center, int64_t picture_start, int64_t length,
                                   struct ratio scale)
{
    int64_t wide = scale.numerator, narrow = scale.denominator;
    double middle = (center - (double)picture_start) * (double)wide / (double)narrow;
    int64_t start = floor64(middle - (double)length / 2 + 0.5), steps = floor_divide(start, wide);
    int64_t anchor = picture_start + steps * narrow, skipped = start - steps * wide;
    return (struct camera_axis){anchor, skipped, anchor + skipped * narrow / wide,
                                anchor + ceil_divide((skipped + length) * narrow, wide)};
}

static bool aim_camera(struct builder *builder)
{
    const struct framing *framing = &builder->options->framing;
    struct view *view = &builder->view;
    struct rect picture = view->area;
    struct point center = {(double)(picture.left + picture.right) / 2,
                           (double)(picture.top + picture.bottom) / 2};
    if (framing->has_center) {
        if (!check_named_cell(builder, SETTING_CENTER, framing->center))
            return false;
        center = affine_apply(view->projection, named_cell_middle(builder, framing->center));
    }

    builder->has_camera = true;
    builder->camera = affine_apply(view_to_flat(view), center);

    struct camera_axis x = aim_axis(center.x, picture.left, framing->viewport.x, view->scale_x);
    struct camera_axis y = aim_axis(center.y, picture.top, framing->viewport.y, view->scale_y);
    view->size = framing->viewport;
    view->anchor = (struct position){x.anchor, y.anchor};
    view->skipped = (struct position){x.skipped, y.skipped};
    view->window = (struct rect){x.first, y.first, x.end, y.end};
    return check_window_size(builder);
}

static void set_transforms(struct builder *builder)
{
    struct view *view = &builder->view;
    struct affine scale =
        affine_scale((double)view->scale_x.numerator / (double)view->scale_x.denominator,
                     (double)view->scale_y.numerator / (double)view->scale_y.denominator);
    scale = affine_then(affine_shift((double)-view->anchor.x, (double)-view->anchor.y), scale);
    view->to_output =
        affine_then(scale, affine_shift((double)-view->skipped.x, (double)-view->skipped.y));
    struct affine to_flat =
        affine_shift((double)-builder->canvas_corner.x, (double)-builder->canvas_corner.y);
    view->world_to_output = affine_then(affine_then(to_flat, view->projection), view->to_output);
}

bool frame_view(struct builder *builder)
{
    const struct framing *framing = &builder->options->framing;
    if (!crop(builder))
        return false;
    if (!set_scale(builder))
        return false;
    if (framing->viewport.x && !aim_camera(builder))
        return false;
    set_transforms(builder);
    return true;
}
