#include "scene/build/named_cells.h"

#include "scene/build/view/canvas.h"

#include <inttypes.h>

struct point named_cell_middle(const struct builder *builder, struct point cell)
{
    struct layer_place first = builder_map_place(builder, 0);
    struct point middle = grid_cell_middle(&first.grid, cell);
    return (struct point){middle.x + (double)first.origin.x, middle.y + (double)first.origin.y};
}

struct position named_cell_in(const struct builder *builder, const struct layer_place *place,
                              struct position cell)
{
    if (builder->world->map_count == 1)
        return cell;
    struct point middle = named_cell_middle(builder, point_of(cell));
    return grid_cell_at(&place->grid, (struct point){middle.x - (double)place->map_origin.x,
                                                     middle.y - (double)place->map_origin.y});
}

static bool is_on_a_map(const struct builder *builder, struct position cell)
{
    for (size_t i = 0; i < builder->world->map_count; i++) {
        struct layer_place place = builder_map_place(builder, i);
        struct position own = named_cell_in(builder, &place, cell);
        if (rect_contains(cells_on_canvas(place.map), rect_at(own.x, own.y, 1, 1)))
            return true;
    }
    return false;
}

bool fail_outside_map(struct builder *builder)
{
    const struct world *world = builder->world;
    struct rect cells = cells_on_canvas(world->maps[0].map);
    if (world->map_count > 1)
        error_append(builder->err, " is outside every map; cells are counted from those of %s",
                     world->maps[0].map->path);
    else
        error_append(builder->err,
                     " is outside the map, whose cells run from %" PRId64 ",%" PRId64 " to %" PRId64
                     ",%" PRId64,
                     cells.left, cells.top, cells.right - 1, cells.bottom - 1);
    return FAIL_IN(builder->err, "%s", world->path);
}

bool check_named_cell(struct builder *builder, enum setting setting, struct point cell)
{
    /* A place between cells is on the map if one of them is. */
    for (int64_t y = floor64(cell.y); y <= ceil64(cell.y); y++)
        for (int64_t x = floor64(cell.x); x <= ceil64(cell.x); x++)
            if (is_on_a_map(builder, (struct position){x, y}))
                return true;
    error_set(builder->err, "%s: cell %.15g,%.15g", setting_name(setting), cell.x, cell.y);
    return fail_outside_map(builder);
}
