/* How large the picture is, before and after scaling. */
#include "base/stated_limits.h"
#include "scene/builder.h"

#include <inttypes.h>

static struct rect cells_on_canvas(const struct map *map)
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

static void include_image_layer(struct builder *builder, const struct map *map,
                                const struct layer *layer, struct rect *canvas)
{
    struct error cause;
    const struct bitmap *bitmap = NULL;
    if (layer->image && !(layer->repeat_x && layer->repeat_y)) {
        bitmap = image_store_measure(builder->images, layer->image, &cause);
        /* A layer that is drawn reports its own failure. */
        if (!bitmap && !chooser_takes_layer(builder->chooser, layer))
            warn(builder->options->warnings,
                 "%s:%d: hidden layer '%s' cannot add to the canvas: %s", map->path, layer->line,
                 layer->name, cause.message);
    }
    struct rect image =
        rect_transformed(rect_at(0, 0, bitmap ? bitmap->width : 0, bitmap ? bitmap->height : 0),
                         affine_shift(layer->offset.x, layer->offset.y));
    if (!layer->repeat_x) {
        canvas->left = min64(canvas->left, image.left);
        canvas->right = max64(canvas->right, image.right);
    }
    if (!layer->repeat_y) {
        canvas->top = min64(canvas->top, image.top);
        canvas->bottom = max64(canvas->bottom, image.bottom);
    }
}

/* As in Tiled, layers count even if they are not drawn, and objects never do. */
static struct rect map_canvas(struct builder *builder, const struct map *map)
{
    struct grid grid = builder_grid(builder, map);
    struct rect canvas = grid_pixel_rect(&grid, cells_on_canvas(map)), margins = {0};
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct point offset = layer->offset;
        if (layer->kind == IMAGE_LAYER)
            include_image_layer(builder, map, layer, &canvas);
        else if (layer->kind == TILE_LAYER)
            margins = (struct rect){
                min64(margins.left, floor64(offset.x)), min64(margins.top, floor64(offset.y)),
                max64(margins.right, ceil64(offset.x)), max64(margins.bottom, ceil64(offset.y))};
    }
    return (struct rect){canvas.left + margins.left, canvas.top + margins.top,
                         canvas.right + margins.right, canvas.bottom + margins.bottom};
}

/* How far the layer lies from its map's origin, in pixels. */
static int64_t remoteness(const struct map *map, const struct layer *layer)
{
    struct rect cells = {0};
    if (map->infinite && layer->cells)
        cells = rect_moved(layer->cells->bounds, layer->cell_shift.x, layer->cell_shift.y);
    struct rect r = rect_moved(grid_pixel_rect(&map->grid, cells), floor64(layer->offset.x),
                               floor64(layer->offset.y));
    return max64(max64(-r.left, r.right), max64(-r.top, r.bottom));
}

static bool check_canvas_size(struct builder *builder, struct position size)
{
    const struct world *world = builder->world;
    if (max64(size.x, size.y) <= LONGEST_CANVAS_SIDE)
        return true;
    error_set(builder->err,
              "%s: the canvas is %" PRId64 " x %" PRId64 ", past the limit of %" PRId64
              " pixels a side",
              world->path, size.x, size.y, LONGEST_CANVAS_SIDE);
    for (const struct placed_map *placed = world->maps; placed < world->maps + world->map_count;
         placed++)
        for (const struct layer *layer = placed->map->layers; layer; layer = layer->next)
            if ((layer->kind == TILE_LAYER || layer->kind == IMAGE_LAYER) &&
                remoteness(placed->map, layer) > LONGEST_CANVAS_SIDE / 4)
                error_append(builder->err, "; layer '%s' (%s:%d) has a far-off chunk or offset",
                             layer->name, placed->map->path, layer->line);
    return false;
}

/* A cell of the first map becomes a diamond twice as wide and as high as it was. */
static bool set_isometric_view(struct builder *builder)
{
    const struct world *world = builder->world;
    struct grid first = builder_grid(builder, world->maps[0].map);
    for (size_t i = 0; i < world->map_count; i++) {
        enum orientation orientation = builder_grid(builder, world->maps[i].map).orientation;
        if (orientation != ORTHOGONAL && orientation != ISOMETRIC)
            return FAIL(builder->err, "%s: --isometric needs an orthogonal map, and this one is %s",
                        world->maps[i].map->path, orientation_names[orientation]);
        if (orientation != first.orientation)
            return FAIL(builder->err,
                        "%s: --isometric cannot show orthogonal and isometric maps together",
                        world->path);
    }
    if (first.orientation == ISOMETRIC)
        return true;
    struct scene *scene = builder->scene;
    struct position flat = scene->flat_size, cell = {first.tile_width, first.tile_height};
    if (max64(cell.x, cell.y) > MOST_ISOMETRIC_ASPECT * min64(cell.x, cell.y))
        return FAIL(builder->err, "%s: --isometric has a limit of %d to 1 on the shape of a cell",
                    world->path, MOST_ISOMETRIC_ASPECT);
    double aspect = (double)cell.x / (double)cell.y;
    scene->projected = true;
    scene->projection = (struct affine){1, -aspect, 0.5 / aspect, 0.5, (double)flat.y * aspect, 0};
    int64_t span = flat.x * cell.y + flat.y * cell.x;
    scene->view_size = (struct position){span / cell.y, span / (2 * cell.x)};
    return check_canvas_size(builder, scene->view_size);
}

static bool set_scale(struct builder *builder)
{
    const struct scene_options *options = builder->options;
    const struct grid *grid = &builder->world->maps[0].map->grid;
    struct scene *scene = builder->scene;
    struct position view = scene->view_size;
    struct ratio x = options->scale.numerator ? options->scale : (struct ratio){1, 1}, y = x;
    if (options->fit_size) {
        x = y = ratio_of(options->fit_size, max64(options->fit_size, max64(view.x, view.y)));
    } else if (options->tile_size) {
        x = ratio_of(options->tile_size, grid->tile_width);
        y = ratio_of(options->tile_size, grid->tile_height);
    }
    scene->scale_x = x;
    scene->scale_y = y;
    scene->zoom = (struct position){ceil_divide(x.numerator, x.denominator),
                                    ceil_divide(y.numerator, y.denominator)};
    scene->size = (struct position){view.x * x.numerator / x.denominator,
                                    view.y * y.numerator / y.denominator};
    if (max64(scene->zoom.x, scene->zoom.y) > LARGEST_SCALE)
        return FAIL(builder->err, "%s: the scale passes the limit of %" PRId64,
                    builder->world->path, LARGEST_SCALE);
    return (scene->size.x > 0 && scene->size.y > 0) ||
           FAIL(builder->err,
                "%s: the picture would be empty: its %" PRId64 " x %" PRId64
                " pixels scale to %" PRId64 " x %" PRId64,
                builder->world->path, view.x, view.y, scene->size.x, scene->size.y);
}

bool measure_canvas(struct builder *builder)
{
    struct rect canvas = {0};
    for (size_t i = 0; i < builder->world->map_count; i++) {
        struct placed_map placed = builder->world->maps[i];
        canvas = rect_union(canvas, rect_moved(map_canvas(builder, placed.map), placed.position.x,
                                               placed.position.y));
    }
    struct scene *scene = builder->scene;
    builder->canvas_corner = (struct position){canvas.left, canvas.top};
    scene->flat_size = scene->view_size =
        (struct position){rect_width(canvas), rect_height(canvas)};
    return check_canvas_size(builder, scene->flat_size) &&
           (!builder->options->isometric || set_isometric_view(builder)) && set_scale(builder);
}
