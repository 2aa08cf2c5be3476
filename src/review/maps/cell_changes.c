#include "review/maps/cell_changes.h"

#include "map/details.h"

#include <stdlib.h>

enum { BATCH_LENGTH = 1024 };

static const struct position block_size = {16, 16}; /* Sparse layers store blocks of this size. */

/* Goes through the cells that one layer stores, in reading order. They lie in areas: the blocks of
 * a sparse layer, or the whole of a dense one. */
struct cursor {
    const struct layer *layer;
    uint64_t *identities; /* It has the tile_identity() of each of the layer's codes. */
    size_t area_count, area, first_area_of_row;
    struct position at; /* At the end, its y is INT64_MAX. */
};

static struct rect area_at(const struct cursor *cursor, size_t index)
{
    const struct cells *cells = cursor->layer->cells;
    struct rect area = cells->bounds;
    if (cells->sparse)
        area = rect_magnified(
            rect_at(cells->blocks.items[index].x, cells->blocks.items[index].y, 1, 1), block_size);
    return rect_moved(area, cursor->layer->cell_shift.x, cursor->layer->cell_shift.y);
}

static void start_row_of_areas(struct cursor *cursor, size_t first)
{
    cursor->area = first;
    cursor->first_area_of_row = first;
    cursor->at = (struct position){0, INT64_MAX};
    if (first < cursor->area_count)
        cursor->at = (struct position){area_at(cursor, first).left, area_at(cursor, first).top};
}

static struct cursor cursor_new(const struct layer_versions *versions, enum version version)
{
    struct cursor cursor = {.layer = versions->layers[version]};
    const struct cells *cells = cursor.layer ? cursor.layer->cells : NULL;
    if (cells && !rect_is_empty(cells->bounds)) {
        cursor.area_count = cells->sparse ? cells->blocks.count : 1;
        cursor.identities = allocate(cells_code_count(cells), sizeof *cursor.identities);
        for (size_t code = 0; code < cells_code_count(cells); code++)
            cursor.identities[code] =
                tile_identity(versions->identities, version, &versions->maps[version]->tilesets,
                              cells_gid(cells, code));
    }
    start_row_of_areas(&cursor, 0);
    return cursor;
}

static void advance(struct cursor *cursor, int64_t count)
{
    struct rect area = area_at(cursor, cursor->area);
    cursor->at.x += count;
    if (cursor->at.x < area.right)
        return;
    size_t next = cursor->area + 1;
    bool row_goes_on = next < cursor->area_count && area_at(cursor, next).top == area.top;
    if (!row_goes_on)
        cursor->at.y++;
    if (cursor->at.y == area.bottom) {
        start_row_of_areas(cursor, next);
        return;
    }
    cursor->area = row_goes_on ? next : cursor->first_area_of_row;
    cursor->at.x = area_at(cursor, cursor->area).left;
}

/* How many cells from `start` on are all stored, or all not. `start` is not past the cursor. */
static int64_t stretch_length(const struct cursor *cursor, struct position start)
{
    if (cursor->at.y != start.y)
        return BATCH_LENGTH;
    return (cursor->at.x == start.x ? area_at(cursor, cursor->area).right : cursor->at.x) - start.x;
}

static void read_stretch(struct cursor *cursor, struct position start, int64_t count,
                         uint64_t *identities)
{
    bool is_stored = cursor->at.x == start.x && cursor->at.y == start.y;
    uint32_t codes[BATCH_LENGTH];
    if (is_stored) {
        struct position shift = cursor->layer->cell_shift;
        cells_read_row(cursor->layer->cells, start.x - shift.x, start.y - shift.y, (size_t)count,
                       codes);
        advance(cursor, count);
    }
    for (int64_t i = 0; i < count; i++)
        identities[i] = is_stored ? cursor->identities[codes[i]] : 0;
}

void visit_changed_cells(const struct layer_versions *versions,
                         void (*visit)(void *context, struct position cell), void *context)
{
    struct cursor a = cursor_new(versions, BEFORE), b = cursor_new(versions, AFTER);
    while (min64(a.at.y, b.at.y) < INT64_MAX) {
        bool a_is_first = a.at.y != b.at.y ? a.at.y < b.at.y : a.at.x < b.at.x;
        struct position start = a_is_first ? a.at : b.at;
        int64_t count =
            min64(min64(stretch_length(&a, start), stretch_length(&b, start)), BATCH_LENGTH);
        uint64_t before[BATCH_LENGTH], after[BATCH_LENGTH];
        read_stretch(&a, start, count, before);
        read_stretch(&b, start, count, after);
        for (int64_t i = 0; i < count; i++)
            if (before[i] != after[i])
                visit(context, (struct position){start.x + i, start.y});
    }
    free(a.identities);
    free(b.identities);
}

static void tally_cell(void *context, struct position cell)
{
    struct cell_tally *tally = context;
    if (tally->count < FIRST_CELLS)
        tally->first[tally->count] = cell;
    tally->count++;
    tally->box = rect_union(tally->box, rect_at(cell.x, cell.y, 1, 1));
}

struct cell_tally tally_changed_cells(const struct layer_versions *versions)
{
    struct cell_tally tally = {0};
    visit_changed_cells(versions, tally_cell, &tally);
    return tally;
}

const char *cell_text(struct arena *arena, const struct layer_versions *versions,
                      enum version version, struct position cell)
{
    const struct layer *layer = versions->layers[version];
    if (!layer)
        return NULL;
    int64_t x = cell.x - layer->cell_shift.x, y = cell.y - layer->cell_shift.y;
    if (!rect_contains(layer->cells->bounds, rect_at(x, y, 1, 1)))
        return NULL;
    const struct map *map = versions->maps[version];
    uint32_t gid = cells_gid(layer->cells, cells_at(layer->cells, x, y));
    return tile_text(arena, map, &map->tilesets, gid);
}
