#include "scene/build/view/canvas.h"

#include "base/stated_limits.h"

#include <inttypes.h>

struct rect cells_on_canvas(const struct map *map)
{
    if (!map->infinite)
        return rect_at(0, 0, map->grid.columns, map->grid.rows);
    struct rect cells = {0};
    for (const struct layer *layer = map->layers; layer; layer = layer->next)
        if (layer->kind == TILE_LAYER)
            cells = rect_union(cells, rect_moved(cells_block_bounds(layer->cells),
                                                 layer->cell_shift.x, layer->cell_shift.y));
    return rect_is_empty(cells) ? rect_at(0, 0, 1, 1) : cells;
}

static void include_image_layer(struct builder *builder, const struct placed_map *placed,
                                const struct layer *layer, struct rect *canvas)
{
    const struct map *map = placed->map;
    struct error cause;
    const struct bitmap *bitmap = NULL;
    if (layer->image && !(layer->repeat_x && layer->repeat_y)) {
        bitmap = image_store_measure(builder->images, layer->image, &cause);
        /* A layer that is drawn reports its own failure. */
        if (!bitmap && !layer_filter_takes_layer(builder->layer_filter, layer))
            warn(builder->options->warnings,
                 "%s:%d: hidden layer '%s' cannot add to the canvas: %s", map->path, layer->line,
                 layer->name, cause.message);
    }
    struct rect image = {0};
    if (bitmap)
        image = rect_at(0, 0, bitmap->width, bitmap->height);
    image = rect_transformed(image, affine_shift(layer->offset.x, layer->offset.y));
    struct canvas_ends *ends = &builder->view.ends;
    if (!layer->repeat_x) {
        canvas->left = min64(canvas->left, image.left);
        canvas->right = max64(canvas->right, image.right);
        canvas_ends_add(ends, AXIS_X, placed, layer, image);
    }
    if (!layer->repeat_y) {
        canvas->top = min64(canvas->top, image.top);
        canvas->bottom = max64(canvas->bottom, image.bottom);
        canvas_ends_add(ends, AXIS_Y, placed, layer, image);
    }
}

/* Notes how far a tile layer reaches or, if `layer` is NULL, a finite map's own cells. */
static void note_cells(struct builder *builder, const struct placed_map *placed,
                       const struct layer *layer)
{
    const struct map *map = placed->map;
    struct grid grid = scene_grid(builder->options, map);
    struct rect cells = rect_at(0, 0, grid.columns, grid.rows);
    if (map->infinite && !layer)
        return;
    if (map->infinite)
        cells = rect_moved(layer->cells->bounds, layer->cell_shift.x, layer->cell_shift.y);
    if (rect_is_empty(cells))
        cells = rect_at(0, 0, 1, 1);
    struct rect pixels = grid_pixel_rect(&grid, cells);
    if (layer)
        pixels = rect_moved(pixels, floor64(layer->offset.x), floor64(layer->offset.y));
    canvas_ends_add(&builder->view.ends, AXIS_X, placed, layer, pixels);
    canvas_ends_add(&builder->view.ends, AXIS_Y, placed, layer, pixels);
}

/* As in Tiled, layers count even if they are not drawn, and objects never do. */
static struct rect map_canvas(struct builder *builder, const struct placed_map *placed,
                              enum bounds bounds)
{
    const struct map *map = placed->map;
    note_cells(builder, placed, NULL);
    struct grid grid = scene_grid(builder->options, map);
    struct rect canvas = grid_pixel_rect(&grid, cells_on_canvas(map));
    if (bounds == BOUNDS_MAP)
        return canvas;
    struct rect margins = {0}; /* These are the largest offsets of tile layers, to each side. */
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct point offset = layer->offset;
        if (layer->kind == IMAGE_LAYER)
            include_image_layer(builder, placed, layer, &canvas);
        if (layer->kind != TILE_LAYER)
            continue;
        note_cells(builder, placed, layer);
        margins = (struct rect){
            min64(margins.left, floor64(offset.x)), min64(margins.top, floor64(offset.y)),
            max64(margins.right, ceil64(offset.x)), max64(margins.bottom, ceil64(offset.y))};
    }
    return (struct rect){canvas.left + margins.left, canvas.top + margins.top,
                         canvas.right + margins.right, canvas.bottom + margins.bottom};
}

bool check_canvas_size(struct builder *builder, struct rect canvas)
{
    struct position size = rect_size(canvas);
    if (max64(size.x, size.y) <= MAX_CANVAS_SIDE)
        return true;
    error_set(builder->err,
              "the canvas is %" PRId64 " x %" PRId64 ", past the limit of %" PRId64
              " pixels a side",
              size.x, size.y, MAX_CANVAS_SIDE);
    canvas_ends_explain(&builder->view.ends, builder->err);
    return FAIL_IN(builder->err, "%s", builder->world->path);
}

static bool check_isometric_orientations(struct builder *builder, enum orientation first)
{
    const struct world *world = builder->world;
    for (size_t i = 0; i < world->map_count; i++) {
        enum orientation orientation = scene_grid(builder->options, world->maps[i].map).orientation;
        if (orientation != ORTHOGONAL && orientation != ISOMETRIC)
            return FAIL(builder->err, "%s: %s needs an orthogonal map, and this one is %s",
                        world->maps[i].map->path, setting_name(SETTING_ISOMETRIC),
                        orientation_names[orientation]);
        if (orientation != first)
            return FAIL(builder->err, "%s: %s cannot show orthogonal and isometric maps together",
                        world->path, setting_name(SETTING_ISOMETRIC));
    }
    return true;
}

/* A cell of the first map becomes a diamond that is twice as wide as the cell, and just as high.
 * Maps that are isometric already are left as they are. */
static bool set_isometric_view(struct builder *builder)
{
    const struct world *world = builder->world;
    struct grid first = scene_grid(builder->options, world->maps[0].map);
    if (!check_isometric_orientations(builder, first.orientation))
        return false;
    if (first.orientation == ISOMETRIC)
        return true;
    struct view *view = &builder->view;
    struct position flat = {view->flat_area.right, view->flat_area.bottom};
    struct position cell = {first.tile_width, first.tile_height};
    if (max64(cell.x, cell.y) > MAX_ISOMETRIC_ASPECT * min64(cell.x, cell.y))
        return FAIL(builder->err, "%s: %s has a limit of %d to 1 on the shape of a cell",
                    world->path, setting_name(SETTING_ISOMETRIC), MAX_ISOMETRIC_ASPECT);
    double aspect = (double)cell.x / (double)cell.y;
    view->projected = true;
    view->projection = (struct affine){1, -aspect, 0.5 / aspect, 0.5, (double)flat.y * aspect, 0};
    if (builder->options->origin == ORIGIN_LEFT) {
        struct affine upside_down = {.xx = 1, .yy = -1, .dy = (double)flat.y};
        view->projection = affine_then(upside_down, view->projection);
    }
    int64_t span = flat.x * cell.y + flat.y * cell.x;
    view->area = rect_at(0, 0, span / cell.y, span / (2 * cell.x));
    return check_canvas_size(builder, view->area);
}

static bool check_origin(struct builder *builder)
{
    if (builder->options->origin != ORIGIN_LEFT || builder->view.projected)
        return true;
    for (size_t i = 0; i < builder->world->map_count; i++) {
        struct layer_place place = builder_map_place(builder, i);
        if (!place.grid.origin_left)
            return FAIL(builder->err, "%s: %s needs an isometric map or %s, and this map is %s",
                        place.map->path, setting_name(SETTING_ORIGIN_LEFT),
                        setting_name(SETTING_ISOMETRIC), orientation_names[place.grid.orientation]);
    }
    return true;
}

bool measure_canvas(struct builder *builder)
{
    const struct scene_options *options = builder->options;
    struct rect canvas = {0};
    for (size_t i = 0; i < builder->world->map_count; i++) {
        const struct placed_map *placed = &builder->world->maps[i];
        struct rect own = map_canvas(builder, placed, options->framing.bounds);
        canvas = rect_union(canvas, rect_moved(own, placed->position.x, placed->position.y));
    }
    struct view *view = &builder->view;
    builder->canvas_corner = (struct position){canvas.left, canvas.top};
    view->flat_area = rect_moved(canvas, -canvas.left, -canvas.top);
    view->area = view->flat_area;
    view->projection = affine_identity();
    if (!check_canvas_size(builder, canvas))
        return false;
    if (options->isometric && !set_isometric_view(builder))
        return false;
    return check_origin(builder);
}
