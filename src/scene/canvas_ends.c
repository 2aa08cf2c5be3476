#include "scene/canvas_ends.h"

#include <inttypes.h>

void canvas_ends_add(struct canvas_ends *ends, enum canvas_axis axis,
                     const struct placed_map *placed, const struct layer *layer, struct rect area)
{
    area = rect_moved(area, placed->position.x, placed->position.y);
    struct canvas_end first = {placed->map, layer, placed->position,
                               axis == AXIS_X ? area.left : area.top};
    struct canvas_end last = first;
    last.world_coordinate = axis == AXIS_X ? area.right : area.bottom;
    if (!ends->first[axis].map || first.world_coordinate < ends->first[axis].world_coordinate)
        ends->first[axis] = first;
    if (!ends->last[axis].map || last.world_coordinate > ends->last[axis].world_coordinate)
        ends->last[axis] = last;
}

/* Returns the first cell of the chunk that lies farthest in `direction`. */
static struct position find_outermost_chunk(const struct layer *layer, struct position direction)
{
    const struct cells *cells = layer->cells;
    struct position best = {cells->bounds.left, cells->bounds.top};
    for (size_t i = 0; i < cells->blocks.count; i++) {
        struct position block = cells->blocks.items[i];
        struct position cell = {block.x * CELL_BLOCK_SIDE, block.y * CELL_BLOCK_SIDE};
        if (!i || (cell.x - best.x) * direction.x + (cell.y - best.y) * direction.y > 0)
            best = cell;
    }
    return (struct position){best.x + layer->cell_shift.x, best.y + layer->cell_shift.y};
}

/* Returns the step in cells that goes along the axis: forwards if `sign` is 1, backwards if -1. */
static struct position cell_direction(const struct grid *grid, enum canvas_axis axis, int64_t sign)
{
    if (grid->orientation == ISOMETRIC)
        return (struct position){sign, axis == AXIS_X ? -sign : sign};
    return axis == AXIS_X ? (struct position){sign, 0} : (struct position){0, sign};
}

static void describe_end(struct canvas_end end, enum canvas_axis axis, int64_t sign,
                         struct error *text)
{
    const struct layer *layer = end.layer;
    if (layer && layer->cells && end.map->infinite && !rect_is_empty(layer->cells->bounds)) {
        struct position cell =
            find_outermost_chunk(layer, cell_direction(&end.map->grid, axis, sign));
        error_append(text, "the chunk at cell %" PRId64 ",%" PRId64 " of ", cell.x, cell.y);
    }
    if (layer)
        error_append(text, "layer '%.100s' (%s:%d)", layer->name, end.map->path, layer->line);
    else
        error_append(text, "the cells of %s", end.map->path);
    if (layer && (layer->offset.x != 0 || layer->offset.y != 0))
        error_append(text, " with its offset of %.13g,%.13g", layer->offset.x, layer->offset.y);
    if (end.map_position.x || end.map_position.y)
        error_append(text, " at %" PRId64 ",%" PRId64 " in the world", end.map_position.x,
                     end.map_position.y);
}

void canvas_ends_explain(const struct canvas_ends *ends, struct error *err)
{
    int64_t width = ends->last[AXIS_X].world_coordinate - ends->first[AXIS_X].world_coordinate;
    int64_t height = ends->last[AXIS_Y].world_coordinate - ends->first[AXIS_Y].world_coordinate;
    enum canvas_axis axis = width >= height ? AXIS_X : AXIS_Y;
    struct canvas_end first = ends->first[axis], last = ends->last[axis];
    bool is_one_map = first.map == last.map && first.map_position.x == last.map_position.x &&
                      first.map_position.y == last.map_position.y;
    if (is_one_map && !first.layer && !last.layer)
        return;
    struct error text = {.message = "the canvas stretches from "};
    describe_end(first, axis, -1, &text);
    error_append(&text, " to ");
    describe_end(last, axis, 1, &text);
    error_prefix(err, "%s", text.message);
}
