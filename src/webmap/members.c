#include "webmap/members.h"

#include "files/path.h"

#include <string.h>

const char *member_name(struct arena *arena, const struct world *world, size_t index)
{
    const char *path = path_skip_current_folder(world->maps[index].map->path);
    const char *from = path_skip_current_folder(world->path);
    for (size_t length = strcspn(from, "/"); from[length]; length = strcspn(from, "/")) {
        if (strncmp(from, path, length + 1) != 0)
            break;
        from += length + 1;
        path += length + 1;
    }
    if (path_is_absolute(path) || path_is_absolute(from))
        return arena_string(arena, path_name(path));
    const char *name = arena_string(arena, path);
    for (const char *slash = strchr(from, '/'); slash; slash = strchr(slash + 1, '/'))
        name = path_join(arena, "..", name);
    return name;
}

/* Grows `found` to hold the tiles in `area`. */
static void include_tiles(const struct cells *cells, struct rect area, struct rect *found)
{
    if (rect_contains(*found, area) || !cells_may_occupy(cells, area))
        return;
    if (rect_width(area) == 1 && rect_height(area) == 1) {
        if (cells_at(cells, area.left, area.top))
            *found = rect_union(*found, area);
        return;
    }
    struct rect halves[2];
    rect_halve(area, rect_width(area) > rect_height(area), halves);
    include_tiles(cells, halves[0], found);
    include_tiles(cells, halves[1], found);
}

struct rect member_cells(const struct map *map)
{
    if (!map->infinite)
        return rect_at(0, 0, map->grid.columns, map->grid.rows);
    struct rect all = {0};
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (!layer->cells)
            continue;
        /* Cells that lie within the box of the earlier layers need no look. */
        struct rect found = rect_moved(all, -layer->cell_shift.x, -layer->cell_shift.y);
        include_tiles(layer->cells, layer->cells->bounds, &found);
        all = rect_moved(found, layer->cell_shift.x, layer->cell_shift.y);
    }
    return all;
}

struct affine member_to_output(const struct placed_map *member, const struct view *view)
{
    return affine_then(affine_shift((double)member->position.x, (double)member->position.y),
                       view->world_to_output);
}
