#include "review/report/sheets.h"

#include "base/intern_table.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHEET_HEIGHT = 8192,
    /* The fast compressor finds few repeats in such short rows, so the slow one is worth its time.
     */
    NARROW_SHEET = 8,
    /* A full table is emptied, which only means that some blocks are stored again. */
    MAX_KNOWN_BLOCKS = 1 << 19,
};

struct series {
    struct position block_size;
    int64_t blocks_per_sheet, block_count;
    struct intern_table known; /* the keys of the latest blocks */
    uint32_t *open_sheet;      /* It is NULL until it has a block. */
    LIST(struct part_name) files;
};

struct sheets {
    const struct picture_store *store;
    struct mutex lock; /* It guards all that follows. */
    LIST(struct series) series;
    bool has_failed;
    struct error failure;
};

/* A sheet that has been taken out of its series to be stored. */
struct closed_sheet {
    uint32_t *colors;
    struct position size;
    size_t series, file;
};

struct sheets *sheets_new(const struct picture_store *store)
{
    struct sheets *sheets = allocate(1, sizeof *sheets);
    *sheets = (struct sheets){.store = store, .lock = MUTEX_INITIALIZER};
    return sheets;
}

void sheets_free(struct sheets *sheets)
{
    for (size_t i = 0; i < sheets->series.count; i++) {
        intern_table_free(&sheets->series.items[i].known);
        free(sheets->series.items[i].open_sheet);
        free(sheets->series.items[i].files.items);
    }
    free(sheets->series.items);
    free(sheets);
}

size_t sheets_find_series(struct sheets *sheets, struct position block_size)
{
    mutex_lock(&sheets->lock);
    size_t index = 0;
    for (; index < sheets->series.count; index++) {
        struct position size = sheets->series.items[index].block_size;
        if (size.x == block_size.x && size.y == block_size.y)
            break;
    }
    if (index == sheets->series.count)
        LIST_APPEND(sheets->series,
                    (struct series){block_size, .blocks_per_sheet = SHEET_HEIGHT / block_size.y});
    mutex_unlock(&sheets->lock);
    return index;
}

static struct closed_sheet close_sheet(struct sheets *sheets, size_t index)
{
    struct series *series = &sheets->series.items[index];
    int64_t blocks = series->block_count - (int64_t)series->files.count * series->blocks_per_sheet;
    struct closed_sheet sheet = {.colors = series->open_sheet,
                                 .size = {series->block_size.x, blocks * series->block_size.y},
                                 .series = index,
                                 .file = series->files.count};
    series->open_sheet = NULL;
    LIST_APPEND(series->files, (struct part_name){{0}});
    return sheet;
}

/* The caller must not hold the lock, so that other threads go on while the sheet is encoded. */
static bool store_sheet(struct sheets *sheets, struct closed_sheet sheet, struct error *err)
{
    struct part_name name = {{0}};
    struct picture_store store = *sheets->store;
    store.encoding.small |= sheet.size.x <= NARROW_SHEET;
    bool stored = picture_store_add_colors(&store, sheet.colors, sheet.size, &name, err);
    free(sheet.colors);
    mutex_lock(&sheets->lock);
    sheets->series.items[sheet.series].files.items[sheet.file] = name;
    if (!stored) {
        sheets->has_failed = true;
        sheets->failure = *err;
    }
    mutex_unlock(&sheets->lock);
    return stored;
}

static void append_block(struct series *series, struct block block)
{
    size_t pixels = (size_t)(series->block_size.x * series->block_size.y);
    if (series->known.keys.count == MAX_KNOWN_BLOCKS) {
        intern_table_free(&series->known);
        series->known = (struct intern_table){0};
    }
    intern_table_add(&series->known, block.key);
    if (!series->open_sheet)
        series->open_sheet =
            allocate_unset((size_t)series->blocks_per_sheet * pixels, sizeof *block.colors);
    size_t place = (size_t)(series->block_count % series->blocks_per_sheet);
    memcpy(series->open_sheet + place * pixels, block.colors, pixels * sizeof *block.colors);
    series->block_count++;
}

bool sheets_add_block(struct sheets *sheets, size_t series_index, struct block block,
                      int64_t *number, struct error *err)
{
    struct closed_sheet full = {0};
    mutex_lock(&sheets->lock);
    struct series *series = &sheets->series.items[series_index];
    if (intern_table_find(&series->known, block.key) == NOT_INTERNED) {
        append_block(series, block);
        if (series->block_count % series->blocks_per_sheet == 0)
            full = close_sheet(sheets, series_index);
    }
    int64_t first_known = series->block_count - (int64_t)series->known.keys.count;
    *number = first_known + intern_table_find(&series->known, block.key);
    mutex_unlock(&sheets->lock);
    if (!full.colors)
        return true;
    return store_sheet(sheets, full, err);
}

static void write_series(struct json_writer *json, const struct series *series)
{
    json_begin_object(json, NULL);
    json_position(json, "block", series->block_size);
    json_integer(json, "blocks_per_sheet", series->blocks_per_sheet);
    json_begin_array(json, "files");
    for (size_t i = 0; i < series->files.count; i++)
        json_string(json, NULL, series->files.items[i].text);
    json_end_array(json);
    json_end_object(json);
}

bool sheets_finish(struct sheets *sheets, struct json_writer *json, struct error *err)
{
    json_begin_array(json, "sheets");
    for (size_t i = 0; i < sheets->series.count; i++) {
        if (sheets->series.items[i].open_sheet)
            store_sheet(sheets, close_sheet(sheets, i), err);
        write_series(json, &sheets->series.items[i]);
    }
    json_end_array(json);
    if (sheets->has_failed)
        *err = sheets->failure;
    return !sheets->has_failed;
}
