#include "review/report/change_tables.h"

#include <inttypes.h>

enum { MAX_ROWS = 500, MAX_CELLS_OF_LAYER = 100 };

void write_box(struct json_writer *json, const char *key, struct rect box)
{
    if (!rect_is_empty(box))
        json_integers(json, key, (int64_t[]){box.left, box.top, rect_width(box), rect_height(box)},
                      4);
}

static void write_place(struct json_writer *json, struct place place)
{
    if (place.map)
        json_string(json, "map", place.map);
    json_string(json, "layer", place.layer);
}

/* Returns how many are left out. */
static size_t write_changes(struct json_writer *json, const char *key, const change_list *changes,
                            const struct places *places)
{
    static const char *const change_names[] = {
        [CHANGE_ADDED] = "added", [CHANGE_REMOVED] = "removed", [CHANGE_EDITED] = "changed"};
    size_t count = changes->count < MAX_ROWS ? changes->count : MAX_ROWS;
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &changes->items[i];
        json_begin_object(json, NULL);
        write_place(json, change->place);
        if (change->object) {
            json_integer(json, "id", change->object->id);
            json_string(json, "name", change->object->name);
            write_box(json, "box", places_find_object(places, change->object));
        }
        json_string(json, "change", change_names[change->kind]);
        json_strings(json, "fields", change->fields.items, change->fields.count);
        json_end_object(json);
    }
    json_end_array(json);
    return changes->count - count;
}

struct cell_list {
    int64_t count;
    struct position first[MAX_CELLS_OF_LAYER];
};

static void list_cell(void *context, struct position cell)
{
    struct cell_list *list = context;
    if (list->count < MAX_CELLS_OF_LAYER)
        list->first[list->count] = cell;
    list->count++;
}

static const char *describe_cell(struct arena *arena, const struct layer_versions *versions,
                                 enum version version, struct position cell)
{
    const struct layer *layer = versions->layers[version];
    if (!layer)
        return NULL;
    struct rect stored = rect_at(cell.x - layer->cell_shift.x, cell.y - layer->cell_shift.y, 1, 1);
    if (!rect_contains(layer->cells->bounds, stored))
        return NULL;
    uint32_t gid = cells_gid(layer->cells, cells_at(layer->cells, stored.left, stored.top));
    const struct tileset_entry *entry = tileset_list_find(&versions->maps[version]->tilesets, gid);
    if (!entry)
        return NULL;
    return arena_format(arena, "%s %" PRIu32, entry->tileset->name,
                        (gid & ~GID_FLAGS) - entry->first_gid);
}

static void write_cell(struct json_writer *json, const struct layer_versions *versions,
                       struct position cell, const struct places *places)
{
    struct arena scratch = {0};
    enum version latest = versions->layers[AFTER] ? AFTER : BEFORE;
    json_begin_object(json, NULL);
    json_integer(json, "x", cell.x);
    json_integer(json, "y", cell.y);
    json_string(json, "before", describe_cell(&scratch, versions, BEFORE, cell));
    json_string(json, "after", describe_cell(&scratch, versions, AFTER, cell));
    write_box(json, "box",
              places_find_cell(places, versions->maps[latest], versions->layers[latest], cell));
    json_end_object(json);
    arena_free(&scratch);
}

/* Returns how many cells are in layers that are left out. */
static size_t write_tile_layers(struct json_writer *json, const struct map_changes *changes,
                                const struct places *places)
{
    size_t layers_written = 0, omitted = 0;
    json_begin_array(json, "tile_layers");
    for (size_t i = 0; i < changes->tile_layers.count; i++) {
        const struct tile_layer_pair *layer = &changes->tile_layers.items[i];
        struct cell_list cells = {0};
        visit_changed_cells(&layer->versions, list_cell, &cells);
        if (!cells.count || layers_written == MAX_ROWS) {
            omitted += (size_t)cells.count;
            continue;
        }
        json_begin_object(json, NULL);
        write_place(json, layer->place);
        json_integer(json, "count", cells.count);
        json_begin_array(json, "cells");
        for (int64_t j = 0; j < min64(cells.count, MAX_CELLS_OF_LAYER); j++)
            write_cell(json, &layer->versions, cells.first[j], places);
        json_end_array(json);
        json_end_object(json);
        layers_written++;
    }
    json_end_array(json);
    return omitted;
}

void change_tables_write(struct json_writer *json, const struct map_changes *changes,
                         const struct places *places)
{
    size_t omitted = write_changes(json, "layers", &changes->layers, places);
    omitted += write_changes(json, "objects", &changes->objects, places);
    omitted += write_tile_layers(json, changes, places);
    json_integer(json, "omitted", (int64_t)omitted);
}
