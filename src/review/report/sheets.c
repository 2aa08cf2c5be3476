#include "review/report/sheets.h"

#include "base/digest.h"
#include "base/intern_table.h"
#include "base/pipeline.h"
#include "platform/threads.h"

#include <stdlib.h>

enum { SHEET_HEIGHT = 8192, NOT_PLACED = -1 };

struct known_block {
    int64_t offset; /* Its colours start here in the spool. */
    int32_t number;
};

struct series {
    struct position block_size;
    LIST(int32_t) ids; /* A block's number is its place here. */
};

struct sheets {
    const struct picture_store *store;
    struct spool *spool;
    struct mutex lock;               /* It guards the next two while blocks are added. */
    struct intern_table ids;         /* It turns keys into ids. */
    LIST(struct known_block) blocks; /* A block's id is its place here. */
    LIST(struct series) series;
};

struct sheets *sheets_new(const struct picture_store *store, struct spool *spool)
{
    struct sheets *sheets = allocate(1, sizeof *sheets);
    *sheets = (struct sheets){.store = store, .spool = spool, .lock = MUTEX_INITIALIZER};
    return sheets;
}

void sheets_free(struct sheets *sheets)
{
    for (size_t i = 0; i < sheets->series.count; i++)
        free(sheets->series.items[i].ids.items);
    free(sheets->series.items);
    free(sheets->blocks.items);
    intern_table_free(&sheets->ids);
    free(sheets);
}

static size_t bytes_in_block(struct position size)
{
    return (size_t)(size.x * size.y) * sizeof(uint32_t);
}

struct block block_of(struct position size, const uint32_t *colors)
{
    uint64_t hash = digest_of(colors, bytes_in_block(size)).low;
    return (struct block){size, colors, hash + (uint64_t)size.x};
}

int32_t sheets_add_block(struct sheets *sheets, struct block block)
{
    mutex_lock(&sheets->lock);
    uint32_t id = intern_table_get(&sheets->ids, block.key);
    if (id == sheets->blocks.count) {
        int64_t offset = spool_add(sheets->spool, block.colors, bytes_in_block(block.size)).offset;
        LIST_APPEND(sheets->blocks, (struct known_block){offset, NOT_PLACED});
    }
    mutex_unlock(&sheets->lock);
    return (int32_t)id;
}

size_t sheets_find_series(struct sheets *sheets, struct position block_size)
{
    for (size_t i = 0; i < sheets->series.count; i++) {
        struct position size = sheets->series.items[i].block_size;
        if (size.x == block_size.x && size.y == block_size.y)
            return i;
    }
    LIST_APPEND(sheets->series, (struct series){.block_size = block_size});
    return sheets->series.count - 1;
}

void sheets_place_block(struct sheets *sheets, size_t series, int32_t id)
{
    struct known_block *block = &sheets->blocks.items[id];
    if (block->number != NOT_PLACED)
        return;
    block->number = (int32_t)sheets->series.items[series].ids.count;
    LIST_APPEND(sheets->series.items[series].ids, id);
}

int32_t sheets_block_number(const struct sheets *sheets, int32_t id)
{
    return sheets->blocks.items[id].number;
}

struct series_writer {
    const struct sheets *sheets;
    const struct series *series;
    int64_t blocks_per_sheet;
    struct json_writer *json;
    struct error *err;
    struct sheet_result {
        bool is_stored;
        struct part_name name;
        struct error failure;
    } slots[MAX_SLOTS];
};

static bool read_blocks(const struct series_writer *writer, const int32_t *ids, int64_t count,
                        unsigned char *out, struct error *err)
{
    const struct known_block *blocks = writer->sheets->blocks.items;
    size_t size = bytes_in_block(writer->series->block_size);
    for (int64_t i = 0; i < count; i++, out += size)
        if (!spool_read(writer->sheets->spool, (struct spool_record){blocks[ids[i]].offset, size},
                        out, err))
            return false;
    return true;
}

static void store_sheet(void *context, struct job job)
{
    struct series_writer *writer = context;
    const struct series *series = writer->series;
    struct sheet_result *result = &writer->slots[job.slot];
    int64_t first = (int64_t)job.index * writer->blocks_per_sheet;
    int64_t count = min64(writer->blocks_per_sheet, (int64_t)series->ids.count - first);
    struct position size = {series->block_size.x, count * series->block_size.y};
    void *colors = allocate_unset((size_t)count, bytes_in_block(series->block_size));
    result->is_stored =
        read_blocks(writer, series->ids.items + first, count, colors, &result->failure);
    if (result->is_stored)
        result->is_stored = picture_store_add_colors(writer->sheets->store, colors, size,
                                                     &result->name, &result->failure);
    free(colors);
}

static bool list_sheet(void *context, struct job job)
{
    struct series_writer *writer = context;
    const struct sheet_result *result = &writer->slots[job.slot];
    if (result->is_stored)
        json_string(writer->json, NULL, result->name.text);
    else
        *writer->err = result->failure;
    return result->is_stored;
}

static bool write_series(const struct sheets *sheets, const struct series *series,
                         struct json_writer *json, struct error *err)
{
    struct series_writer *writer = allocate(1, sizeof *writer);
    writer->sheets = sheets;
    writer->series = series;
    writer->blocks_per_sheet = SHEET_HEIGHT / series->block_size.y;
    writer->json = json;
    writer->err = err;
    size_t count = (size_t)ceil_divide((int64_t)series->ids.count, writer->blocks_per_sheet);
    json_begin_object(json, NULL);
    json_position(json, "block", series->block_size);
    json_integer(json, "blocks_per_sheet", writer->blocks_per_sheet);
    json_begin_array(json, "files");
    bool is_stored = pipeline_run(&(struct pipeline){count, sheets->store->encoding.threads, writer,
                                                     store_sheet, list_sheet});
    json_end_array(json);
    json_end_object(json);
    free(writer);
    return is_stored;
}

bool sheets_write(struct sheets *sheets, struct json_writer *json, struct error *err)
{
    bool is_stored = true;
    json_begin_array(json, "sheets");
    for (size_t i = 0; is_stored && i < sheets->series.count; i++)
        is_stored = write_series(sheets, &sheets->series.items[i], json, err);
    json_end_array(json);
    return is_stored;
}
