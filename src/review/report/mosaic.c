#include "review/report/mosaic.h"

#include "base/color.h"
#include "base/intern_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Small swatches repeat more often, and large ones make a shorter list of squares. */
    MIN_SWATCH_SIDE = 8,
    USUAL_SWATCH_SIDE = 16,
    MAX_SWATCH_SIDE = 64,
    MANY_SQUARES = 1 << 15,
    MAX_SQUARES = 1 << 20,
};

typedef LIST(int32_t) id_list;

/* A swatch that the builder has met. */
struct used_swatch {
    int32_t id;
    /* This is the box round its pixels that are not 0. If the box is empty, it has no id. */
    unsigned char left, top, right, bottom;
};

struct mosaic_builder {
    struct sheets *sheets;
    struct mosaic mosaic;
    struct cluster_grid *changes;

    uint32_t *strip;   /* It holds the pixels of one row of squares. */
    int64_t strip_top; /* This is the picture's row where the strip starts. */
    bool *is_touched;  /* It tells which squares of the strip have had a run. */
    uint32_t swatch[MAX_SWATCH_SIDE * MAX_SWATCH_SIDE]; /* cut_swatch() fills it. */

    struct intern_table hashes;
    LIST(struct used_swatch) used; /* They are in the order of the hashes. */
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
                                          struct tile_lattice lattice, struct cluster_grid *changes)
{
    struct position size = choose_swatch_size(lattice.size, picture_size);
    struct position origin = {first_line(lattice.corner.x, size.x),
                              first_line(lattice.corner.y, size.y)};
    int64_t columns = ceil_divide(picture_size.x - origin.x, size.x);
    struct mosaic_builder *builder = allocate(1, sizeof *builder);
    builder->sheets = sheets;
    builder->mosaic = (struct mosaic){.origin = origin, .swatch_size = size, .columns = columns};
    builder->changes = changes;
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

static struct swatch cut_swatch(struct mosaic_builder *builder, int64_t column)
{
    struct position size = builder->mosaic.swatch_size;
    for (int64_t y = 0; y < size.y; y++)
        memcpy(builder->swatch + y * size.x,
               builder->strip + y * strip_width(builder) + column * size.x,
               (size_t)size.x * sizeof *builder->swatch);
    return swatch_of(size, builder->swatch);
}

static struct used_swatch measure_swatch(struct swatch swatch)
{
    struct position size = swatch.size;
    struct rect box = {size.x, size.y, 0, 0};
    for (int64_t y = 0; y < size.y; y++) {
        const uint32_t *row = swatch.colors + y * size.x;
        int64_t left = 0, right = size.x;
        while (left < right && !row[left])
            left++;
        while (left < right && !row[right - 1])
            right--;
        if (left < right)
            box = (struct rect){min64(box.left, left), min64(box.top, y), max64(box.right, right),
                                y + 1};
    }
    return (struct used_swatch){.left = (unsigned char)box.left,
                                .top = (unsigned char)box.top,
                                .right = (unsigned char)box.right,
                                .bottom = (unsigned char)box.bottom};
}

/* Whether the swatch that was last cut has a pixel that is neither 0 nor opaque. */
static bool needs_mask(const struct mosaic_builder *builder)
{
    uint32_t missing_alpha = 0;
    for (size_t i = 0; i < swatch_pixels(builder); i++)
        missing_alpha |= builder->swatch[i] ? ~builder->swatch[i] : 0;
    return alpha_of(missing_alpha);
}

/* Turns the swatch that was last cut, which has this id, into its mask, and stores that. */
static void add_mask(struct mosaic_builder *builder, int32_t id)
{
    for (size_t i = 0; i < swatch_pixels(builder); i++)
        builder->swatch[i] = builder->swatch[i] ? COLOR_OPAQUE : 0;
    struct swatch mask = swatch_of(builder->mosaic.swatch_size, builder->swatch);
    LIST_APPEND(builder->masks, id);
    LIST_APPEND(builder->masks, sheets_add_swatch(builder->sheets, mask));
}

static struct used_swatch use_swatch(struct mosaic_builder *builder, int64_t column)
{
    struct swatch swatch = cut_swatch(builder, column);
    uint32_t index = intern_table_get(&builder->hashes, swatch.hash);
    if (index < builder->used.count)
        return builder->used.items[index];
    struct used_swatch used = measure_swatch(swatch);
    if (used.right) {
        used.id = sheets_add_swatch(builder->sheets, swatch);
        builder->mosaic.distinct_swatches++;
    }
    if (builder->changes && needs_mask(builder))
        add_mask(builder, used.id);
    LIST_APPEND(builder->used, used);
    return used;
}

/* Returns the box, in the picture, round the square's pixels that are not 0. */
static struct rect store_square(struct mosaic_builder *builder, int64_t column)
{
    const struct mosaic *mosaic = &builder->mosaic;
    struct used_swatch used = use_swatch(builder, column);
    if (!used.right)
        return (struct rect){0};
    int64_t row = (builder->strip_top - mosaic->origin.y) / mosaic->swatch_size.y;
    int64_t square = row * mosaic->columns + column;
    if (square > builder->next_square)
        LIST_APPEND(builder->squares, (int32_t)(builder->next_square - square));
    LIST_APPEND(builder->squares, used.id);
    builder->next_square = square + 1;
    builder->mosaic.filled_squares++;
    struct rect box = {used.left, used.top, used.right, used.bottom};
    return rect_moved(box, mosaic->origin.x + column * mosaic->swatch_size.x, builder->strip_top);
}

/* It leaves the strip clear. Squares that touch are one area of the changes. */
static void store_strip(struct mosaic_builder *builder)
{
    int64_t columns = builder->mosaic.columns;
    for (int64_t column = 0; column < columns; column++) {
        struct rect area = {0};
        for (; column < columns && builder->is_touched[column]; column++)
            area = rect_union(area, store_square(builder, column));
        if (builder->changes && !rect_is_empty(area))
            cluster_grid_add(builder->changes, area);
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
        spool_add(sheets_spool(builder->sheets), ids->items, ids->count * sizeof *ids->items);
    return builder->mosaic;
}

/* The caller frees the items, even after a failure. */
static bool read_ids(const struct sheets *sheets, const struct mosaic *mosaic, id_list *ids,
                     struct error *err)
{
    ids->count = mosaic->ids.size / sizeof *ids->items;
    ids->items = allocate_unset(ids->count + 1, sizeof *ids->items);
    return spool_read(sheets_spool(sheets), mosaic->ids, ids->items, err);
}

bool mosaic_assign_numbers(struct sheets *sheets, const struct mosaic *mosaic, struct error *err)
{
    id_list ids;
    bool is_read = read_ids(sheets, mosaic, &ids, err);
    for (size_t i = 0; is_read && i < ids.count; i++)
        if (ids.items[i] >= 0)
            sheets_assign_number(sheets, mosaic->swatch_size, ids.items[i]);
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
                     ids.items[i] < 0 ? ids.items[i] : sheets_number_of(sheets, ids.items[i]));
    json_end_array(json);
    json_end_object(json);
    free(ids.items);
    return is_read;
}
