#include "review/report/entry_details.h"

#include "review/report/change_tables.h"
#include "review/report/script_part.h"

#include <stdlib.h>

enum { MAX_CLUSTERS = 100 };

static int compare_places(const void *first, const void *second)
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
    return compare_places(first, second);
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
    qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_places);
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
        change_tables_write(json, changes, places);
    json_end_object(json);
    json_writer_free(json);
    bool is_added = script_part_add(folder, text.held, name, err);
    free(text.held.items);
    return is_added;
}
