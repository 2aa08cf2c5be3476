#include "review/report/entry_details.h"

#include "load/tree/base64.h"
#include "review/report/change_tables.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { MAX_CLUSTERS = 100, COMPRESSION_LEVEL = 6 };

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

static bool write_pixel_details(struct json_writer *json, struct patch *patch,
                                const struct places *places, struct rect changes, struct error *err)
{
    cluster_list clusters = {0};
    bool written = patch_write(patch, changes, json, &clusters, err);
    write_clusters(json, places, clusters);
    free(clusters.items);
    return written;
}

static bool write_script(void *context, struct byte_sink *sink, struct error *err)
{
    const struct bytes *text = context;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        memory_exhausted();
    size_t room = libdeflate_zlib_compress_bound(compressor, text->count);
    unsigned char *packed = allocate_unset(room, 1);
    size_t size = libdeflate_zlib_compress(compressor, text->items, text->count, packed, room);
    libdeflate_free_compressor(compressor);
    char *digits = base64_encode(packed, size);
    sink_format(sink, "tmrenderDetails(\"%s\");", digits);
    free(digits);
    free(packed);
    return sink_flush(sink, err);
}

bool entry_details_add(struct report_folder *folder, const struct report_entry *entry,
                       struct part_name *name, struct error *err)
{
    bool has_patch = entry_has_changed_pixels(entry);
    if (!has_patch && !entry->changes)
        return true;
    struct arena scratch = {0};
    struct places places = places_of(&scratch, entry->sides);
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_begin_object(json, NULL);
    bool done = true;
    if (has_patch)
        done = write_pixel_details(json, entry->patch, &places, entry->pixels->box, err);
    if (entry->changes)
        change_tables_write(json, entry->changes, &places);
    json_end_object(json);
    json_writer_free(json);
    if (done)
        done = report_folder_add_part(folder, (struct part_source){"js", write_script, &text.held},
                                      name, err);
    free(text.held.items);
    arena_free(&scratch);
    return done;
}
