#include "review/report/sheets.h"

#include "base/digest.h"
#include "base/intern_table.h"
#include "platform/threads.h"

#include <stdlib.h>

enum { SHEET_HEIGHT = 8192, UNNUMBERED = -1 };

struct known_swatch {
    int64_t offset; /* Its colours start here in the spool. */
    int32_t number;
};

struct series {
    struct position swatch_size;
    LIST(int32_t) ids; /* A swatch's number is its place here. */
};

struct sheets {
    struct report_folder *folder;
    const struct encode_options *encoding;
    struct spool *spool;
    struct mutex lock;       /* It guards `ids` and `swatches` while swatches are added. */
    struct intern_table ids; /* It turns hashes into ids. */
    LIST(struct known_swatch) swatches; /* A swatch's id is its place here. */
    LIST(struct series) series;
};

struct sheets *sheets_new(struct report_folder *folder, const struct encode_options *encoding)
{
    struct sheets *sheets = allocate(1, sizeof *sheets);
    *sheets = (struct sheets){.folder = folder, .encoding = encoding, .lock = MUTEX_INITIALIZER};
    sheets->spool = spool_new(report_folder_parts_path(folder));
    return sheets;
}

void sheets_free(struct sheets *sheets)
{
    for (size_t i = 0; i < sheets->series.count; i++)
        free(sheets->series.items[i].ids.items);
    free(sheets->series.items);
    free(sheets->swatches.items);
    intern_table_free(&sheets->ids);
    spool_free(sheets->spool);
    free(sheets);
}

struct spool *sheets_spool(const struct sheets *sheets)
{
    return sheets->spool;
}

static size_t bytes_in_swatch(struct position size)
{
    return (size_t)(size.x * size.y) * sizeof(uint32_t);
}

struct swatch swatch_of(struct position size, const uint32_t *colors)
{
    uint64_t hash = digest_of(colors, bytes_in_swatch(size)).low;
    return (struct swatch){size, colors, hash + (uint64_t)size.x};
}

int32_t sheets_add_swatch(struct sheets *sheets, struct swatch swatch)
{
    mutex_lock(&sheets->lock);
    uint32_t id = intern_table_get(&sheets->ids, swatch.hash);
    if (id == sheets->swatches.count) {
        int64_t offset =
            spool_add(sheets->spool, swatch.colors, bytes_in_swatch(swatch.size)).offset;
        LIST_APPEND(sheets->swatches, (struct known_swatch){offset, UNNUMBERED});
    }
    mutex_unlock(&sheets->lock);
    return (int32_t)id;
}

static struct series *find_series(struct sheets *sheets, struct position swatch_size)
{
    for (size_t i = 0; i < sheets->series.count; i++) {
        struct series *series = &sheets->series.items[i];
        if (series->swatch_size.x == swatch_size.x && series->swatch_size.y == swatch_size.y)
            return series;
    }
    LIST_APPEND(sheets->series, (struct series){.swatch_size = swatch_size});
    return &sheets->series.items[sheets->series.count - 1];
}

void sheets_assign_number(struct sheets *sheets, struct position swatch_size, int32_t id)
{
    struct known_swatch *swatch = &sheets->swatches.items[id];
    if (swatch->number != UNNUMBERED)
        return;
    struct series *series = find_series(sheets, swatch_size);
    swatch->number = (int32_t)series->ids.count;
    LIST_APPEND(series->ids, id);
}

int32_t sheets_number_of(const struct sheets *sheets, int32_t id)
{
    return sheets->swatches.items[id].number;
}

struct series_writer {
    const struct sheets *sheets;
    const struct series *series;
    int64_t swatches_per_sheet;
    struct part_name *names; /* There is one for each sheet. */
};

static bool store_sheet(void *context, size_t index, struct error *err)
{
    const struct series_writer *writer = context;
    const struct sheets *sheets = writer->sheets;
    const struct series *series = writer->series;
    int64_t first = (int64_t)index * writer->swatches_per_sheet;
    int64_t count = min64(writer->swatches_per_sheet, (int64_t)series->ids.count - first);
    struct position size = {series->swatch_size.x, count * series->swatch_size.y};
    size_t swatch_bytes = bytes_in_swatch(series->swatch_size);
    uint32_t *colors = allocate_unset((size_t)count, swatch_bytes);
    bool is_stored = true;
    for (int64_t i = 0; is_stored && i < count; i++) {
        int32_t id = series->ids.items[first + i];
        struct spool_record record = {sheets->swatches.items[id].offset, swatch_bytes};
        is_stored =
            spool_read(sheets->spool, record, colors + i * series->swatch_size.y * size.x, err);
    }
    if (is_stored)
        is_stored = report_folder_add_colors(sheets->folder, colors, size, sheets->encoding,
                                             &writer->names[index], err);
    free(colors);
    return is_stored;
}

static bool write_series(const struct sheets *sheets, const struct series *series,
                         struct json_writer *json, struct error *err)
{
    int64_t swatches_per_sheet = SHEET_HEIGHT / series->swatch_size.y;
    size_t count = (size_t)ceil_divide((int64_t)series->ids.count, swatches_per_sheet);
    struct part_name *names = allocate(count, sizeof *names);
    struct series_writer writer = {sheets, series, swatches_per_sheet, names};
    struct part_jobs jobs = {count, sheets->encoding->threads, store_sheet, &writer};
    bool is_stored = part_jobs_run(jobs, err);
    json_begin_object(json, NULL);
    json_position(json, "swatch_size", series->swatch_size);
    json_integer(json, "swatches_per_sheet", swatches_per_sheet);
    json_begin_array(json, "files");
    for (size_t i = 0; i < count; i++)
        json_string(json, NULL, names[i].text);
    json_end_array(json);
    json_end_object(json);
    free(names);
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
