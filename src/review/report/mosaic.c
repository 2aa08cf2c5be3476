#include "review/report/mosaic.h"

#include "base/color.h"
#include "base/digest.h"
#include "base/intern_table.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Small swatches repeat more often, and large ones make a shorter list of squares. */
    MIN_SWATCH_SIDE = 8,
    USUAL_SWATCH_SIDE = 16,
    MAX_SWATCH_SIDE = 64,
    MANY_SQUARES = 1 << 15,
    MAX_SQUARES = 1 << 20,
    SHEET_HEIGHT = 8192,
    UNNUMBERED = -1,
    NO_SWATCH = -1,
};

typedef LIST(int32_t) id_list;

struct known_swatch {
    int64_t offset; /* Its colours start here in the spool. */
    int32_t number;
};

struct series {
    struct position swatch_size;
    id_list ids; /* A swatch's number is its place here. */
};

struct sheets {
    struct report_folder *folder;
    const struct encode_options *encoding;
    struct spool *spool;     /* It holds the swatches, and the mosaics' lists of ids. */
    struct mutex lock;       /* It guards `ids` and `swatches` while swatches are added. */
    struct intern_table ids; /* It turns hashes into ids. */
    LIST(struct known_swatch) swatches; /* A swatch's id is its place here. */
    struct arena *arena;                /* It holds the series. */
    LIST(struct series) series;
};

static void release_sheets(void *data)
{
    struct sheets *sheets = data;
    intern_table_free(&sheets->ids);
    free(sheets->swatches.items);
    spool_free(sheets->spool);
}

struct sheets *sheets_new(struct arena *arena, struct report_folder *folder,
                          const struct encode_options *encoding, const char *spool_folder)
{
    struct sheets *sheets = ARENA_NEW(arena, struct sheets);
    *sheets = (struct sheets){.folder = folder, .encoding = encoding, .lock = MUTEX_INITIALIZER};
    sheets->arena = arena_child(arena);
    sheets->spool = spool_new(spool_folder);
    arena_defer(arena, release_sheets, sheets);
    return sheets;
}

static size_t bytes_in_swatch(struct position size)
{
    return (size_t)(size.x * size.y) * sizeof(uint32_t);
}

/* Building a mosaic */

struct mosaic_builder {
    struct sheets *sheets;
    struct mosaic mosaic;
    bool is_overlay;

    uint32_t *strip;   /* It holds the pixels of one row of squares. */
    int64_t strip_top; /* This is the picture's row where the strip starts. */
    bool *is_touched;  /* It tells which squares of the strip have had a run. */
    uint32_t swatch[MAX_SWATCH_SIDE * MAX_SWATCH_SIDE]; /* cut_swatch() fills it. */

    struct intern_table hashes;
    id_list used; /* It has the id for each of the hashes, or NO_SWATCH if all its pixels are 0. */
    id_list squares, masks;
    int64_t next_square; /* It follows the last square that was listed. */
};

/* The smallest side that a whole number of tiles fills, or that fills a tile. */
static int64_t swatch_side_for(int64_t tile_side)
{
    for (int64_t side = MIN_SWATCH_SIDE; tile_side && side <= MAX_SWATCH_SIDE; side++)
        if (tile_side % side == 0 || side % tile_side == 0)
            return side;
    return USUAL_SWATCH_SIDE;
}

static bool can_be_doubled(struct position size, int64_t max_side)
{
    return 2 * max64(size.x, size.y) <= max_side;
}

static struct position choose_swatch_size(struct position tile_size, struct position picture_size)
{
    struct position size = {swatch_side_for(tile_size.x), swatch_side_for(tile_size.y)};
    int64_t pixels = picture_size.x * picture_size.y;
    /* In a large picture, the list of squares would cost more than the smallest swatches save. */
    if (pixels > MANY_SQUARES * size.x * size.y && can_be_doubled(size, USUAL_SWATCH_SIDE))
        size = (struct position){2 * size.x, 2 * size.y};
    while (pixels > MAX_SQUARES * size.x * size.y && can_be_doubled(size, MAX_SWATCH_SIDE))
        size = (struct position){2 * size.x, 2 * size.y};
    return size;
}

/* The last line of a lattice that is at or before 0. */
static int64_t first_line(int64_t any_line, int64_t step)
{
    return any_line - ceil_divide(any_line, step) * step;
}

static size_t swatch_pixels(const struct mosaic_builder *builder)
{
    return (size_t)(builder->mosaic.swatch_size.x * builder->mosaic.swatch_size.y);
}

struct mosaic_builder *mosaic_builder_new(struct sheets *sheets, struct position picture_size,
                                          struct tile_lattice lattice, bool is_overlay)
{
    struct position size = choose_swatch_size(lattice.size, picture_size);
    struct position origin = {first_line(lattice.corner.x, size.x),
                              first_line(lattice.corner.y, size.y)};
    int64_t columns = ceil_divide(picture_size.x - origin.x, size.x);
    struct mosaic_builder *builder = allocate(1, sizeof *builder);
    builder->sheets = sheets;
    builder->mosaic = (struct mosaic){.origin = origin, .swatch_size = size, .columns = columns};
    builder->is_overlay = is_overlay;
    builder->mosaic.square_count = columns * ceil_divide(picture_size.y - origin.y, size.y);
    builder->strip = allocate((size_t)columns * swatch_pixels(builder), sizeof *builder->strip);
    builder->strip_top = origin.y;
    builder->is_touched = allocate((size_t)columns, sizeof *builder->is_touched);
    return builder;
}

void mosaic_builder_free(struct mosaic_builder *builder)
{
    free(builder->squares.items);
    free(builder->masks.items);
    intern_table_free(&builder->hashes);
    free(builder->used.items);
    free(builder->is_touched);
    free(builder->strip);
    free(builder);
}

static int64_t strip_width(const struct mosaic_builder *builder)
{
    return builder->mosaic.columns * builder->mosaic.swatch_size.x;
}

static void cut_swatch(struct mosaic_builder *builder, int64_t column)
{
    struct position size = builder->mosaic.swatch_size;
    for (int64_t y = 0; y < size.y; y++)
        memcpy(builder->swatch + y * size.x,
               builder->strip + y * strip_width(builder) + column * size.x,
               (size_t)size.x * sizeof *builder->swatch);
}

/* The next five take the swatch that was last cut. */

static uint64_t hash_swatch(const struct mosaic_builder *builder)
{
    struct position size = builder->mosaic.swatch_size;
    return digest_of(builder->swatch, bytes_in_swatch(size)).low + (uint64_t)size.x;
}

/* Returns its id. */
static int32_t add_to_sheets(const struct mosaic_builder *builder, uint64_t hash)
{
    struct sheets *sheets = builder->sheets;
    mutex_lock(&sheets->lock);
    uint32_t id = intern_table_get(&sheets->ids, hash);
    if (id == sheets->swatches.count) {
        size_t size = bytes_in_swatch(builder->mosaic.swatch_size);
        int64_t offset = spool_add(sheets->spool, builder->swatch, size).offset;
        LIST_APPEND(sheets->swatches, (struct known_swatch){offset, UNNUMBERED});
    }
    mutex_unlock(&sheets->lock);
    return (int32_t)id;
}

static bool is_blank(const struct mosaic_builder *builder)
{
    size_t i = 0;
    while (i < swatch_pixels(builder) && !builder->swatch[i])
        i++;
    return i == swatch_pixels(builder);
}

/* Whether it has a pixel that is neither 0 nor opaque. */
static bool needs_mask(const struct mosaic_builder *builder)
{
    uint32_t missing_alpha = 0;
    for (size_t i = 0; i < swatch_pixels(builder); i++)
        missing_alpha |= builder->swatch[i] ? ~builder->swatch[i] : 0;
    return alpha_of(missing_alpha);
}

/* Turns it into its mask, and stores that as the mask of `id`. */
static void add_mask(struct mosaic_builder *builder, int32_t id)
{
    for (size_t i = 0; i < swatch_pixels(builder); i++)
        builder->swatch[i] = builder->swatch[i] ? COLOR_OPAQUE : 0;
    LIST_APPEND(builder->masks, id);
    LIST_APPEND(builder->masks, add_to_sheets(builder, hash_swatch(builder)));
}

static int32_t use_swatch(struct mosaic_builder *builder, int64_t column)
{
    cut_swatch(builder, column);
    uint64_t hash = hash_swatch(builder);
    uint32_t index = intern_table_get(&builder->hashes, hash);
    if (index < builder->used.count)
        return builder->used.items[index];
    int32_t id = is_blank(builder) ? NO_SWATCH : add_to_sheets(builder, hash);
    builder->mosaic.distinct_swatches += id != NO_SWATCH;
    if (builder->is_overlay && needs_mask(builder))
        add_mask(builder, id);
    LIST_APPEND(builder->used, id);
    return id;
}

/* It leaves the strip clear. */
static void store_strip(struct mosaic_builder *builder)
{
    struct mosaic *mosaic = &builder->mosaic;
    int64_t columns = mosaic->columns;
    int64_t row = (builder->strip_top - mosaic->origin.y) / mosaic->swatch_size.y;
    for (int64_t column = 0; column < columns; column++) {
        int32_t id = builder->is_touched[column] ? use_swatch(builder, column) : NO_SWATCH;
        if (id == NO_SWATCH)
            continue;
        int64_t square = row * columns + column;
        if (square > builder->next_square)
            LIST_APPEND(builder->squares, (int32_t)(builder->next_square - square));
        LIST_APPEND(builder->squares, id);
        builder->next_square = square + 1;
        mosaic->filled_squares++;
    }
    memset(builder->is_touched, 0, (size_t)columns);
    memset(builder->strip, 0, (size_t)columns * swatch_pixels(builder) * sizeof *builder->strip);
}

uint32_t *mosaic_open_run(struct mosaic_builder *builder, int64_t y, int64_t left, int64_t right)
{
    struct position origin = builder->mosaic.origin, size = builder->mosaic.swatch_size;
    if (y >= builder->strip_top + size.y) {
        store_strip(builder);
        builder->strip_top = y - (y - origin.y) % size.y;
    }
    int64_t first = (left - origin.x) / size.x;
    int64_t last = (right - 1 - origin.x) / size.x;
    memset(builder->is_touched + first, true, (size_t)(last - first + 1));
    return builder->strip + (y - builder->strip_top) * strip_width(builder) + left - origin.x;
}

struct mosaic mosaic_finish(struct mosaic_builder *builder)
{
    store_strip(builder);
    id_list *ids = &builder->squares;
    builder->mosaic.first_mask = ids->count;
    for (size_t i = 0; i < builder->masks.count; i++)
        LIST_APPEND(*ids, builder->masks.items[i]);
    builder->mosaic.ids =
        spool_add(builder->sheets->spool, ids->items, ids->count * sizeof *ids->items);
    return builder->mosaic;
}

/* Numbering and storing */

static struct series *find_series(struct sheets *sheets, struct position swatch_size)
{
    for (size_t i = 0; i < sheets->series.count; i++) {
        struct series *series = &sheets->series.items[i];
        if (series->swatch_size.x == swatch_size.x && series->swatch_size.y == swatch_size.y)
            return series;
    }
    ARENA_APPEND(sheets->arena, sheets->series, (struct series){.swatch_size = swatch_size});
    return &sheets->series.items[sheets->series.count - 1];
}

static void assign_number(struct sheets *sheets, struct position swatch_size, int32_t id)
{
    struct known_swatch *swatch = &sheets->swatches.items[id];
    if (swatch->number != UNNUMBERED)
        return;
    struct series *series = find_series(sheets, swatch_size);
    swatch->number = (int32_t)series->ids.count;
    ARENA_APPEND(sheets->arena, series->ids, id);
}

/* The caller frees the items, even after a failure. */
static bool read_ids(const struct sheets *sheets, const struct mosaic *mosaic, id_list *ids,
                     struct error *err)
{
    ids->count = mosaic->ids.size / sizeof *ids->items;
    ids->items = allocate_unset(ids->count + 1, sizeof *ids->items);
    return spool_read(sheets->spool, mosaic->ids, ids->items, err);
}

bool mosaic_assign_numbers(struct sheets *sheets, const struct mosaic *mosaic, struct error *err)
{
    id_list ids;
    bool is_read = read_ids(sheets, mosaic, &ids, err);
    for (size_t i = 0; is_read && i < ids.count; i++)
        if (ids.items[i] >= 0)
            assign_number(sheets, mosaic->swatch_size, ids.items[i]);
    free(ids.items);
    return is_read;
}

bool mosaic_write(const struct sheets *sheets, const struct mosaic *mosaic,
                  struct json_writer *json, const char *key, struct error *err)
{
    if (!mosaic->columns)
        return true;
    id_list ids;
    bool is_read = read_ids(sheets, mosaic, &ids, err);
    json_begin_object(json, key);
    json_position(json, "origin", mosaic->origin);
    json_position(json, "swatch_size", mosaic->swatch_size);
    json_integer(json, "columns", mosaic->columns);
    json_integer(json, "first_mask", (int64_t)mosaic->first_mask);
    json_begin_array(json, "numbers");
    for (size_t i = 0; is_read && i < ids.count; i++)
        json_integer(json, NULL,
                     ids.items[i] < 0 ? ids.items[i] : sheets->swatches.items[ids.items[i]].number);
    json_end_array(json);
    json_end_object(json);
    free(ids.items);
    return is_read;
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
