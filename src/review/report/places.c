#include "review/report/places.h"

#include "map/grid.h"
#include "review/maps/tile_identity.h"

#include <math.h>

struct places places_of(struct arena *arena, const struct entry_side sides[VERSION_COUNT])
{
    const struct entry_side *side = &sides[sides[AFTER].request ? AFTER : BEFORE];
    const struct scene_request *request = side->request;
    struct places places = {.sides = sides, .request = request};
    if (side->scene) {
        places.view = &side->scene->view;
    } else if (request) {
        places.view = view_of_request(arena, request, IGNORE_ERROR);
    }
    return places;
}

static struct affine map_to_output(const struct places *places, struct placed_map placed)
{
    return affine_then(affine_shift((double)placed.position.x, (double)placed.position.y),
                       places->view->world_to_output);
}

static int64_t whole_length(int64_t length, struct ratio scale)
{
    return length % scale.denominator ? 0 : length / scale.denominator * scale.numerator;
}

struct tile_lattice places_tile_lattice(const struct places *places)
{
    const struct view *view = places->view;
    if (!view || view->projected)
        return (struct tile_lattice){0};
    struct placed_map first = places->request->world.maps[0];
    struct grid grid = scene_grid(&places->request->options, first.map);
    struct affine to_output = map_to_output(places, first);
    return (struct tile_lattice){{floor64(to_output.dx + 0.5), floor64(to_output.dy + 0.5)},
                                 {whole_length(grid.tile_width, view->scale_x),
                                  whole_length(grid.tile_height, view->scale_y)}};
}

/* Returns NULL unless the picture of either version shows the map. */
static const struct placed_map *find_map(const struct places *places, const struct map *map)
{
    for (enum version version = BEFORE; places->view && version <= AFTER; version++) {
        const struct scene_request *request = places->sides[version].request;
        for (size_t i = 0; request && i < request->world.map_count; i++)
            if (request->world.maps[i].map == map)
                return &request->world.maps[i];
    }
    return NULL;
}

/* A point or a line gets a width, so that it is not taken for something outside the picture. */
static struct rect box_in_picture(const struct places *places, struct rect box)
{
    box.right = max64(box.right, box.left + 1);
    box.bottom = max64(box.bottom, box.top + 1);
    return rect_intersection(box, rect_at(0, 0, places->view->size.x, places->view->size.y));
}

static struct affine layer_to_output(const struct places *places, struct placed_map placed,
                                     const struct layer *layer)
{
    return affine_then(affine_shift(layer->offset.x, layer->offset.y),
                       map_to_output(places, placed));
}

struct rect places_find_cell(const struct places *places, const struct map *map,
                             const struct layer *layer, struct position cell)
{
    const struct placed_map *placed = find_map(places, map);
    if (!placed)
        return (struct rect){0};
    struct grid grid = scene_grid(&places->request->options, map);
    struct position anchor = grid_anchor(&grid, cell.x, cell.y);
    struct affine to_output = affine_then(affine_shift((double)anchor.x / 2, (double)anchor.y / 2),
                                          layer_to_output(places, *placed, layer));
    struct point corners[MAX_CELL_CORNERS];
    size_t count = grid_cell_corners(&grid, corners);
    return box_in_picture(places, rect_around(corners, count, to_output));
}

struct rect places_find_object(const struct places *places, struct subject subject)
{
    const struct placed_map *placed = subject.object ? find_map(places, subject.map) : NULL;
    if (!placed)
        return (struct rect){0};
    struct grid grid = scene_grid(&places->request->options, placed->map);
    struct affine to_output = layer_to_output(places, *placed, subject.layer);
    return box_in_picture(places, object_box(&grid, subject.object, to_output));
}

static struct rect cell_under(const struct grid *grid, struct affine to_map, struct point pixel)
{
    struct position cell = grid_cell_at(grid, affine_apply(to_map, pixel));
    return rect_at(cell.x, cell.y, 1, 1);
}

static struct rect cells_under(const struct places *places, struct placed_map placed,
                               struct rect pixels)
{
    struct affine to_map;
    if (!affine_invert(map_to_output(places, placed), &to_map))
        return (struct rect){0};
    struct grid grid = scene_grid(&places->request->options, placed.map);
    double left = (double)pixels.left + 0.5, right = (double)pixels.right - 0.5;
    double top = (double)pixels.top + 0.5, bottom = (double)pixels.bottom - 0.5;
    struct rect cells =
        cell_under(&grid, to_map, (struct point){(left + right) / 2, (top + bottom) / 2});
    /* The corners of the box round one slanted cell lie in its neighbours. */
    bool is_slanted = grid.orientation != ORTHOGONAL;
    bool fits_one_cell = (right - left) * fabs(to_map.xx) <= (double)grid.tile_width &&
                         (bottom - top) * fabs(to_map.yy) <= (double)grid.tile_height;
    struct point corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    for (size_t i = 0; !(is_slanted && fits_one_cell) && i < COUNT_OF(corners); i++)
        cells = rect_union(cells, cell_under(&grid, to_map, corners[i]));
    if (placed.map->infinite)
        return cells;
    return rect_intersection(cells, rect_at(0, 0, grid.columns, grid.rows));
}

/* An infinite map is everywhere, but in a world it claims only cells where it has something. */
static bool claims_cells(const struct map *map, struct rect cells)
{
    if (!map->infinite)
        return !rect_is_empty(cells);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct rect stored = rect_moved(cells, -layer->cell_shift.x, -layer->cell_shift.y);
        if (layer->cells && cells_may_occupy(layer->cells, stored))
            return true;
    }
    return false;
}

struct found_cells places_find_cells_under(const struct places *places, struct rect pixels)
{
    if (!places->view)
        return (struct found_cells){0};
    const struct world *world = &places->request->world;
    if (world->map_count == 1)
        return (struct found_cells){.cells = cells_under(places, world->maps[0], pixels)};
    struct found_cells found = {0};
    for (size_t i = 0; i < world->map_count; i++) {
        struct rect cells = cells_under(places, world->maps[i], pixels);
        if (!claims_cells(world->maps[i].map, cells))
            continue;
        /* No one range of cells describes an area that several maps share. */
        if (found.map)
            return (struct found_cells){0};
        found = (struct found_cells){cells, path_as_written(world->path, world->maps[i].map->path)};
    }
    return found;
}
