#include "review/report/block_grid.h"

#include "base/color.h"
#include "base/intern_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Small blocks repeat more often, and large ones make a shorter list of squares. */
    MIN_BLOCK_SIDE = 8,
    USUAL_BLOCK_SIDE = 16,
    MAX_BLOCK_SIDE = 64,
    MANY_SQUARES = 1 << 15,
    MAX_SQUARES = 1 << 20,
};

typedef LIST(int32_t) id_list;

/* A block that this grid has met. */
struct used_block {
    int32_t id;
    /* This is the box round its pixels that are not 0. With an empty one, it has no id. */
    unsigned char left, top, right, bottom;
};

struct block_grid {
    struct block_store store;
    struct block_layout layout;
    struct cluster_grid *changes;
    struct block_counts counts;

    uint32_t *band;   /* It holds one row of squares. */
    int64_t band_top; /* This is the picture's row where that starts. */
    bool *is_touched; /* There is one for each column. */
    uint32_t block[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];

    struct intern_table keys;
    LIST(struct used_block) used; /* They are in the order of the keys. */
    id_list squares, masks;
    int64_t next_square; /* It follows the last one that was listed. */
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

/* The last line of a lattice that is at or before 0. */
static int64_t first_line(int64_t any_line, int64_t step)
{
    return any_line - ceil_divide(any_line, step) * step;
}

static size_t block_pixels(const struct block_grid *grid)
{
    return (size_t)(grid->layout.block_size.x * grid->layout.block_size.y);
}

struct block_grid *block_grid_new(struct block_store store, struct position picture_size,
                                  struct tile_lattice lattice, struct cluster_grid *changes)
{
    struct position size = choose_block_size(lattice.size, picture_size);
    struct position origin = {first_line(lattice.corner.x, size.x),
                              first_line(lattice.corner.y, size.y)};
    int64_t columns = ceil_divide(picture_size.x - origin.x, size.x);
    struct block_grid *grid = allocate(1, sizeof *grid);
    grid->store = store;
    grid->layout = (struct block_layout){.origin = origin, .block_size = size, .columns = columns};
    grid->changes = changes;
    grid->counts.squares = columns * ceil_divide(picture_size.y - origin.y, size.y);
    grid->band = allocate((size_t)columns * block_pixels(grid), sizeof *grid->band);
    grid->band_top = origin.y;
    grid->is_touched = allocate((size_t)columns, sizeof *grid->is_touched);
    return grid;
}

void block_grid_free(struct block_grid *grid)
{
    if (!grid)
        return;
    free(grid->squares.items);
    free(grid->masks.items);
    intern_table_free(&grid->keys);
    free(grid->used.items);
    free(grid->is_touched);
    free(grid->band);
    free(grid);
}

static int64_t band_width(const struct block_grid *grid)
{
    return grid->layout.columns * grid->layout.block_size.x;
}

static struct block cut_block(struct block_grid *grid, int64_t column)
{
    struct position size = grid->layout.block_size;
    for (int64_t y = 0; y < size.y; y++)
        memcpy(grid->block + y * size.x, grid->band + y * band_width(grid) + column * size.x,
               (size_t)size.x * sizeof *grid->block);
    return block_of(size, grid->block);
}

static struct used_block measure_block(struct block block)
{
    struct position size = block.size;
    struct rect box = {size.x, size.y, 0, 0};
    for (int64_t y = 0; y < size.y; y++) {
        const uint32_t *row = block.colors + y * size.x;
        int64_t left = 0, right = size.x;
        while (left < right && !row[left])
            left++;
        while (left < right && !row[right - 1])
            right--;
        if (left < right)
            box = (struct rect){min64(box.left, left), min64(box.top, y), max64(box.right, right),
                                y + 1};
    }
    return (struct used_block){.left = (unsigned char)box.left,
                               .top = (unsigned char)box.top,
                               .right = (unsigned char)box.right,
                               .bottom = (unsigned char)box.bottom};
}

static bool needs_mask(const struct block_grid *grid)
{
    uint32_t missing_alpha = 0;
    for (size_t i = 0; i < block_pixels(grid); i++)
        missing_alpha |= grid->block[i] ? ~grid->block[i] : 0;
    return alpha_of(missing_alpha);
}

/* It overwrites the block that was last cut. */
static void add_mask(struct block_grid *grid, int32_t id)
{
    for (size_t i = 0; i < block_pixels(grid); i++)
        grid->block[i] = grid->block[i] ? COLOR_OPAQUE : 0;
    struct block mask = block_of(grid->layout.block_size, grid->block);
    LIST_APPEND(grid->masks, id);
    LIST_APPEND(grid->masks, sheets_add_block(grid->store.sheets, mask));
}

static struct used_block use_block(struct block_grid *grid, int64_t column)
{
    struct block block = cut_block(grid, column);
    uint32_t index = intern_table_get(&grid->keys, block.key);
    if (index < grid->used.count)
        return grid->used.items[index];
    struct used_block used = measure_block(block);
    if (used.right) {
        used.id = sheets_add_block(grid->store.sheets, block);
        grid->counts.distinct_blocks++;
    }
    if (grid->changes && needs_mask(grid))
        add_mask(grid, used.id);
    LIST_APPEND(grid->used, used);
    return used;
}

/* Returns the box, in the picture, round the square's pixels that are not 0. */
static struct rect store_square(struct block_grid *grid, int64_t column)
{
    const struct block_layout *layout = &grid->layout;
    struct used_block used = use_block(grid, column);
    if (!used.right)
        return (struct rect){0};
    int64_t row = (grid->band_top - layout->origin.y) / layout->block_size.y;
    int64_t square = row * layout->columns + column;
    if (square > grid->next_square)
        LIST_APPEND(grid->squares, (int32_t)(grid->next_square - square));
    LIST_APPEND(grid->squares, used.id);
    grid->next_square = square + 1;
    grid->counts.filled_squares++;
    struct rect box = {used.left, used.top, used.right, used.bottom};
    return rect_moved(box, layout->origin.x + column * layout->block_size.x, grid->band_top);
}

/* It leaves the band clear. Squares that touch are one area of the changes. */
static void store_band(struct block_grid *grid)
{
    int64_t columns = grid->layout.columns;
    for (int64_t column = 0; column < columns; column++) {
        struct rect area = {0};
        for (; column < columns && grid->is_touched[column]; column++)
            area = rect_union(area, store_square(grid, column));
        if (grid->changes && !rect_is_empty(area))
            cluster_grid_add(grid->changes, area);
    }
    memset(grid->is_touched, 0, (size_t)columns);
    memset(grid->band, 0, (size_t)columns * block_pixels(grid) * sizeof *grid->band);
}

uint32_t *block_grid_open_run(struct block_grid *grid, int64_t y, int64_t left, int64_t right)
{
    struct position origin = grid->layout.origin, size = grid->layout.block_size;
    if (y >= grid->band_top + size.y) {
        store_band(grid);
        grid->band_top = y - (y - origin.y) % size.y;
    }
    int64_t first = (left - origin.x) / size.x;
    int64_t last = (right - 1 - origin.x) / size.x;
    memset(grid->is_touched + first, true, (size_t)(last - first + 1));
    return grid->band + (y - grid->band_top) * band_width(grid) + left - origin.x;
}

static struct spool_record spool_ids(struct spool *spool, id_list ids)
{
    return spool_add(spool, ids.items, ids.count * sizeof *ids.items);
}

struct block_layout block_grid_finish(struct block_grid *grid, struct block_counts *counts)
{
    store_band(grid);
    grid->layout.squares = spool_ids(grid->store.spool, grid->squares);
    grid->layout.masks = spool_ids(grid->store.spool, grid->masks);
    *counts = grid->counts;
    return grid->layout;
}
