#include "review/report/patch.h"

#include "base/color.h"
#include "base/digest.h"
#include "base/intern_table.h"
#include "review/pixels/clusters.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Small blocks repeat more often, and large ones make a shorter list of squares. */
    MIN_BLOCK_SIDE = 8,
    USUAL_BLOCK_SIDE = 16,
    MAX_BLOCK_SIDE = 64,
    MANY_SQUARES = 1 << 15,
    MAX_SQUARES = 1 << 20,
    CLUSTER_SQUARES = 64,
    NO_MASK = -1,
};

/* It looks the same as 0, which stands for a pixel that has not changed. */
#define CHANGED_CLEAR_PIXEL 1U

/* A block that this patch has met. */
struct used_block {
    int64_t number, mask;
    unsigned char left, top, right, bottom; /* round its changed pixels */
};

struct patch {
    struct sheets *sheets;
    struct comparison comparison;
    size_t series;
    struct position origin, block_size;
    int64_t columns;

    uint32_t *band;   /* one row of squares */
    int64_t band_top; /* in the picture */
    bool *is_touched; /* by column */
    uint32_t block[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];

    struct intern_table keys;
    LIST(struct used_block) used; /* by the number of its key */
    struct cluster_grid clusters;
    LIST(int64_t) squares; /* They go row by row, and a negative number skips so many. */
    int64_t next_square;   /* the one after the last that was listed */
    bool has_failed;
    struct error failure;
};

/* The smallest side that a whole number of tiles fills, or that fills a tile. */
static int64_t block_side_for(int64_t tile_side)
{
    for (int64_t side = MIN_BLOCK_SIDE; tile_side && side <= MAX_BLOCK_SIDE; side++)
        if (tile_side % side == 0 || side % tile_side == 0)
            return side;
    return USUAL_BLOCK_SIDE;
}

static bool can_be_doubled(struct position size, int64_t max_side)
{
    return 2 * max64(size.x, size.y) <= max_side;
}

static struct position choose_block_size(struct position tile_size, struct position picture_size)
{
    struct position size = {block_side_for(tile_size.x), block_side_for(tile_size.y)};
    int64_t pixels = picture_size.x * picture_size.y;
    /* In a large picture, the list of squares would cost more than the smallest blocks save. */
    if (pixels > MANY_SQUARES * size.x * size.y && can_be_doubled(size, USUAL_BLOCK_SIDE))
        size = (struct position){2 * size.x, 2 * size.y};
    while (pixels > MAX_SQUARES * size.x * size.y && can_be_doubled(size, MAX_BLOCK_SIDE))
        size = (struct position){2 * size.x, 2 * size.y};
    return size;
}

static int64_t band_width(const struct patch *patch)
{
    return patch->columns * patch->block_size.x;
}

static size_t block_pixels(const struct patch *patch)
{
    return (size_t)(patch->block_size.x * patch->block_size.y);
}

static struct block hashed_block(const struct patch *patch)
{
    size_t size = block_pixels(patch) * sizeof *patch->block;
    return (struct block){patch->block, digest_of(patch->block, size).low};
}

static struct block cut_block(struct patch *patch, int64_t column)
{
    struct position size = patch->block_size;
    for (int64_t y = 0; y < size.y; y++)
        memcpy(patch->block + y * size.x, patch->band + y * band_width(patch) + column * size.x,
               (size_t)size.x * sizeof *patch->block);
    return hashed_block(patch);
}

static struct used_block measure_block(const struct patch *patch)
{
    struct position size = patch->block_size;
    struct rect box = {size.x, size.y, 0, 0};
    for (int64_t y = 0; y < size.y; y++) {
        const uint32_t *row = patch->block + y * size.x;
        int64_t left = 0, right = size.x;
        while (left < right && !row[left])
            left++;
        while (left < right && !row[right - 1])
            right--;
        if (left < right)
            box = (struct rect){min64(box.left, left), min64(box.top, y), max64(box.right, right),
                                y + 1};
    }
    return (struct used_block){.mask = NO_MASK,
                               .left = (unsigned char)box.left,
                               .top = (unsigned char)box.top,
                               .right = (unsigned char)box.right,
                               .bottom = (unsigned char)box.bottom};
}

static bool needs_mask(const struct patch *patch)
{
    uint32_t missing_alpha = 0;
    for (size_t i = 0; i < block_pixels(patch); i++)
        missing_alpha |= patch->block[i] ? ~patch->block[i] : 0;
    return alpha_of(missing_alpha);
}

static struct block turn_into_mask(struct patch *patch)
{
    for (size_t i = 0; i < block_pixels(patch); i++)
        patch->block[i] = patch->block[i] ? COLOR_OPAQUE : 0;
    return hashed_block(patch);
}

/* Returns NULL on failure. */
static const struct used_block *use_block(struct patch *patch, struct block block,
                                          struct error *err)
{
    uint32_t index = intern_table_get(&patch->keys, block.key);
    if (index < patch->used.count)
        return &patch->used.items[index];
    struct used_block used = measure_block(patch);
    bool added = sheets_add_block(patch->sheets, patch->series, block, &used.number, err);
    if (added && needs_mask(patch))
        added =
            sheets_add_block(patch->sheets, patch->series, turn_into_mask(patch), &used.mask, err);
    LIST_APPEND(patch->used, used);
    return added ? &patch->used.items[index] : NULL;
}

static void list_square(struct patch *patch, int64_t square, int64_t number)
{
    if (square > patch->next_square)
        LIST_APPEND(patch->squares, patch->next_square - square);
    LIST_APPEND(patch->squares, number);
    patch->next_square = square + 1;
}

/* Stores the changed squares from `*column` up to the next that is not, and moves it there. */
static bool store_stretch(struct patch *patch, int64_t *column, struct error *err)
{
    int64_t row = (patch->band_top - patch->origin.y) / patch->block_size.y;
    struct rect changed = {0};
    for (; *column < patch->columns && patch->is_touched[*column]; ++*column) {
        const struct used_block *used = use_block(patch, cut_block(patch, *column), err);
        if (!used)
            return false;
        list_square(patch, row * patch->columns + *column, used->number);
        struct rect box = {used->left, used->top, used->right, used->bottom};
        changed = rect_union(changed, rect_moved(box, *column * patch->block_size.x, 0));
    }
    cluster_grid_add(&patch->clusters, rect_moved(changed, patch->origin.x, patch->band_top));
    return true;
}

/* Leaves the band clear. */
static void store_band(struct patch *patch)
{
    for (int64_t column = 0; column < patch->columns && !patch->has_failed; column++)
        if (patch->is_touched[column])
            patch->has_failed = !store_stretch(patch, &column, &patch->failure);
    memset(patch->is_touched, 0, (size_t)patch->columns);
    memset(patch->band, 0, (size_t)patch->columns * block_pixels(patch) * sizeof *patch->band);
}

/* Runs come in reading order. What lies outside the earlier picture is in no square. */
static void add_run(void *context, const struct row_pair *rows, struct changed_run run)
{
    struct patch *patch = context;
    run.right = min64(run.right, rows->before.width);
    if (run.left >= run.right)
        return;
    if (rows->y >= patch->band_top + patch->block_size.y) {
        store_band(patch);
        patch->band_top = rows->y - (rows->y - patch->origin.y) % patch->block_size.y;
    }
    uint32_t *restrict out =
        patch->band + (rows->y - patch->band_top) * band_width(patch) - patch->origin.x;
    const uint32_t *restrict old = rows->before.colors;
    for (int64_t x = run.left; x < run.right; x++)
        out[x] = alpha_of(old[x]) ? old[x] : CHANGED_CLEAR_PIXEL;
    int64_t first = (run.left - patch->origin.x) / patch->block_size.x;
    int64_t last = (run.right - 1 - patch->origin.x) / patch->block_size.x;
    memset(patch->is_touched + first, true, (size_t)(last - first + 1));
}

struct run_observer patch_observer(struct patch *patch)
{
    return (struct run_observer){add_run, patch};
}

bool patch_read_changes(struct patch *patch, struct rect changes, struct error *err)
{
    struct position old_size = row_source_size(patch->comparison.before);
    changes = rect_intersection(changes, rect_at(0, 0, old_size.x, old_size.y));
    for (int64_t y = changes.top; y < changes.bottom; y++) {
        struct row_pair rows;
        if (!comparison_read_rows(patch->comparison, y, &rows, err))
            return false;
        struct changed_run run = {.right = changes.left};
        while (row_pair_next_run(&rows, changes.right, &run))
            add_run(patch, &rows, run);
    }
    return true;
}

static void write_masks(const struct patch *patch, struct json_writer *json)
{
    json_begin_array(json, "masks");
    for (size_t i = 0; i < patch->used.count; i++) {
        const struct used_block *used = &patch->used.items[i];
        if (used->mask != NO_MASK)
            json_integers(json, NULL, (int64_t[]){used->number, used->mask}, 2);
    }
    json_end_array(json);
}

/* What the later picture has gained at its right and its bottom is in no square. */
static void add_growth(struct patch *patch, struct rect changes)
{
    struct position old = row_source_size(patch->comparison.before);
    struct position new = row_source_size(patch->comparison.after);
    struct rect strips[] = {{old.x, 0, new.x, new.y}, {0, old.y, new.x, new.y}};
    for (size_t i = 0; i < COUNT_OF(strips); i++)
        if (rects_overlap(strips[i], changes))
            cluster_grid_add(&patch->clusters, rect_intersection(strips[i], changes));
}

/* The last line of a lattice that is at or before 0. */
static int64_t first_line(int64_t any_line, int64_t step)
{
    return any_line - ceil_divide(any_line, step) * step;
}

struct patch *patch_new(struct sheets *sheets, struct comparison comparison,
                        struct tile_lattice lattice)
{
    struct position picture_size = row_source_size(comparison.before);
    struct position size = choose_block_size(lattice.size, picture_size);
    struct patch *patch = allocate(1, sizeof *patch);
    patch->sheets = sheets;
    patch->comparison = comparison;
    patch->series = sheets_find_series(sheets, size);
    patch->block_size = size;
    patch->origin.x = first_line(lattice.corner.x, size.x);
    patch->origin.y = first_line(lattice.corner.y, size.y);
    patch->band_top = patch->origin.y;
    patch->columns = ceil_divide(picture_size.x - patch->origin.x, size.x);
    patch->band = allocate((size_t)patch->columns * block_pixels(patch), sizeof *patch->band);
    patch->is_touched = allocate((size_t)patch->columns, sizeof *patch->is_touched);
    patch->clusters.picture_size = comparison_size(comparison);
    patch->clusters.max_squares_a_side = CLUSTER_SQUARES;
    return patch;
}

void patch_free(struct patch *patch)
{
    if (!patch)
        return;
    free(patch->clusters.boxes);
    free(patch->squares.items);
    intern_table_free(&patch->keys);
    free(patch->used.items);
    free(patch->is_touched);
    free(patch->band);
    free(patch);
}

bool patch_write(struct patch *patch, struct rect changes, struct json_writer *json,
                 cluster_list *clusters, struct error *err)
{
    store_band(patch);
    if (patch->has_failed) {
        *err = patch->failure;
        return false;
    }
    json_begin_object(json, "patch");
    json_integer(json, "series", (int64_t)patch->series);
    json_position(json, "origin", patch->origin);
    json_integer(json, "columns", patch->columns);
    json_integers(json, "squares", patch->squares.items, patch->squares.count);
    write_masks(patch, json);
    json_end_object(json);

    add_growth(patch, changes);
    struct rect box;
    while (cluster_grid_take(&patch->clusters, &box))
        LIST_APPEND(*clusters, box);
    return true;
}
