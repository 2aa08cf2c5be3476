#include "review/report/entry_details.h"

#include "review/maps/change_output.h"

#include <stdlib.h>

enum { MAX_CLUSTERS = 100, MAX_ROWS = 500, MAX_CELLS_OF_LAYER = 100 };

static void write_box(struct json_writer *json, const char *key, struct rect box)
{
    if (!rect_is_empty(box))
        json_box(json, key, box);
}

static int compare_in_reading_order(const void *first, const void *second)
{
    const struct rect *a = first, *b = second;
    if (a->top != b->top)
        return a->top < b->top ? -1 : 1;
    return (a->left > b->left) - (a->left < b->left);
}

static int compare_larger_first(const void *first, const void *second)
{
    int64_t a = rect_area(*(const struct rect *)first), b = rect_area(*(const struct rect *)second);
    if (a != b)
        return a > b ? -1 : 1;
    return compare_in_reading_order(first, second);
}

/* The largest are listed, in reading order. */
static void write_clusters(struct json_writer *json, const struct places *places,
                           cluster_list clusters)
{
    if (!clusters.count)
        return;
    if (clusters.count > MAX_CLUSTERS) {
        json_integer(json, "cluster_count", (int64_t)clusters.count);
        qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_larger_first);
        clusters.count = MAX_CLUSTERS;
    }
    qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_in_reading_order);
    json_begin_array(json, "clusters");
    for (size_t i = 0; i < clusters.count; i++) {
        struct found_cells found = places_find_cells_under(places, clusters.items[i]);
        json_begin_object(json, NULL);
        write_box(json, "box", clusters.items[i]);
        write_box(json, "cells", found.cells);
        if (found.map)
            json_string(json, "map", found.map);
        json_end_object(json);
    }
    json_end_array(json);
}

/* Returns how many rows are left out. */
static size_t write_attributes(struct json_writer *json, const struct map_changes *changes,
                               const struct places *places)
{
    size_t total = changes->attributes.count, count = total < MAX_ROWS ? total : MAX_ROWS;
    json_begin_array(json, "attributes");
    for (size_t i = 0; i < count; i++) {
        struct attribute_change change = changes->attributes.items[i];
        /* The page does not list the tiles whose art changed, and they may be thousands. */
        change.tiles.count = 0;
        json_begin_object(json, NULL);
        attribute_change_write_json(&change, json);
        write_box(json, "box", places_find_object(places, change.subject));
        json_end_object(json);
    }
    json_end_array(json);
    return total - count;
}

/* Returns how many rows are left out. */
static size_t write_changes(struct json_writer *json, const char *key, const change_list *changes,
                            const struct places *places)
{
    size_t count = changes->count < MAX_ROWS ? changes->count : MAX_ROWS;
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &changes->items[i];
        json_begin_object(json, NULL);
        change_write_json(change, json);
        write_box(json, "box", places_find_object(places, change->subject));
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

static void write_cell(struct json_writer *json, const struct layer_versions *versions,
                       struct position cell, const struct places *places)
{
    struct arena scratch = {0};
    enum version latest = versions->layers[AFTER] ? AFTER : BEFORE;
    json_begin_object(json, NULL);
    json_integer(json, "x", cell.x);
    json_integer(json, "y", cell.y);
    json_string(json, "before", cell_text(&scratch, versions, BEFORE, cell));
    json_string(json, "after", cell_text(&scratch, versions, AFTER, cell));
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
        place_write_json(layer->place, json);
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

/* A row has a box if its place in the picture is known. */
static void write_tables(struct json_writer *json, const struct map_changes *changes,
                         const struct places *places)
{
    size_t omitted = write_changes(json, "layers", &changes->layers, places);
    omitted += write_changes(json, "objects", &changes->objects, places);
    omitted += write_attributes(json, changes, places);
    omitted += write_tile_layers(json, changes, places);
    json_integer(json, "omitted", (int64_t)omitted);
}

bool entry_details_add(struct report_folder *folder, const struct map_changes *changes,
                       cluster_list clusters, const struct places *places, struct part_name *name,
                       struct error *err)
{
    if (!changes && !clusters.count)
        return true;
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_begin_object(json, NULL);
    write_clusters(json, places, clusters);
    if (changes)
        write_tables(json, changes, places);
    json_end_object(json);
    json_writer_free(json);
    bool is_added = report_folder_add_json(folder, text.held, name, err);
    free(text.held.items);
    return is_added;
}
