#include "map/object_box.h"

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
