#include "review/report/block_layout.h"

#include <stdlib.h>

static size_t id_count(struct spool_record record)
{
    return record.size / sizeof(int32_t);
}

/* Returns NULL on failure. The caller frees the result. */
static int32_t *read_ids(const struct spool *spool, struct spool_record record, struct error *err)
{
    int32_t *ids = allocate_unset(id_count(record) + 1, sizeof *ids);
    if (spool_read(spool, record, ids, err))
        return ids;
    free(ids);
    return NULL;
}

static bool place_ids(struct block_store store, size_t series, struct spool_record record,
                      struct error *err)
{
    int32_t *ids = read_ids(store.spool, record, err);
    if (!ids)
        return false;
    for (size_t i = 0; i < id_count(record); i++)
        if (ids[i] >= 0)
            sheets_place_block(store.sheets, series, ids[i]);
    free(ids);
    return true;
}

bool block_layout_place(struct block_store store, struct block_layout *layout, struct error *err)
{
    if (!layout->columns)
        return true;
    layout->series = sheets_find_series(store.sheets, layout->block_size);
    if (!place_ids(store, layout->series, layout->squares, err))
        return false;
    return place_ids(store, layout->series, layout->masks, err);
}

static bool write_numbers(struct block_store store, struct spool_record record,
                          struct json_writer *json, const char *key, struct error *err)
{
    int32_t *ids = read_ids(store.spool, record, err);
    if (!ids)
        return false;
    json_begin_array(json, key);
    for (size_t i = 0; i < id_count(record); i++)
        json_integer(json, NULL, ids[i] < 0 ? ids[i] : sheets_block_number(store.sheets, ids[i]));
    json_end_array(json);
    free(ids);
    return true;
}

bool block_layout_write(struct block_store store, const struct block_layout *layout,
                        struct json_writer *json, const char *key, struct error *err)
{
    if (!layout->columns)
        return true;
    json_begin_object(json, key);
    json_integer(json, "series", (int64_t)layout->series);
    json_position(json, "origin", layout->origin);
    json_integer(json, "columns", layout->columns);
    bool is_written = write_numbers(store, layout->squares, json, "squares", err);
    if (is_written)
        is_written = write_numbers(store, layout->masks, json, "masks", err);
    json_end_object(json);
    return is_written;
}
