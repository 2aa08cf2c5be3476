/* A stack is known by a 64-bit hash, which threads can work out with no shared table. With at
 * most 2^16 stacks, two share a hash in fewer than one render in a billion. */
#include "raster/blocks/block_index.h"

#include "base/color.h"
#include "base/pipeline.h"
#include "raster/blocks/outline_cover.h"

#include <stdlib.h>

enum {
    MAX_STACKS = 1 << 16,
    MAX_COLUMNS = 1 << 16,
    BLOCKS_IN_STRIP = 1 << 11,
    MIN_BLOCK_SIDE = 8,
    USUAL_BLOCK_SIDE = 128,
    MAX_BLOCK_SIDE = 256, /* in working pixels */
    BLOCKS_PER_CELL = 16, /* With more than this, the canvas is mostly empty. */
    STACKS_IN_JOB = 32,
    CELLS_IN_BATCH = 256,
    OPAQUE_BIT = 1,         /* A hash has this bit if its block is surely opaque. */
    MIN_COVERED_BLOCKS = 9, /* An outline with a smaller box is taken to cross all its blocks. */
};

/* This is a block's stack while it is being piled up. */
struct pile {
    uint64_t hash;
    pass_set passes;
};

struct indexer {
    struct block_index *index;
    const struct scene *scene;
    int64_t strip_rows;
    struct intern_table hashes;
    uint32_t *row_of_stacks;
    uint32_t *found[MAX_WORKERS]; /* Each has room for the items, and then for the passes. */
    struct pile *strips[MAX_SLOTS];
};

/* A strip is some rows of blocks. It is measured in the pixels of the pass being visited. */
struct strip {
    struct pile *piles;
    pass_set pass; /* This holds just the pass being visited. */
    struct position corner;
    struct rect all; /* This is the strip's area, counted from its corner. */
    uint32_t block_width, block_height, columns;
};

/* `place` is the corner of what is added, from that of the block. If it `hides` the whole block,
 * what lies under it makes no difference. */
static inline void stack_up(const struct strip *strip, struct pile *pile, uint64_t content_hash,
                            struct position place, bool hides)
{
    uint64_t below = hides ? OPAQUE_BIT : pile->hash;
    uint64_t where = ((uint64_t)place.x << 32) + (uint64_t)place.y;
    uint64_t mixed = hash_mix(below * 0xff51afd7ed558ccdU + where, content_hash);
    pile->hash = (mixed & ~(uint64_t)OPAQUE_BIT) | (below & OPAQUE_BIT);
    pile->passes = (hides ? 0 : pile->passes) | strip->pass;
}

/* Adds a stamp to the blocks of `part`. That and its `box` count from the strip's corner. */
static void add_box(const struct strip *strip, const struct stamp *stamp, struct rect box,
                    struct rect part)
{
    uint32_t width = strip->block_width, height = strip->block_height;
    uint32_t first_column = (uint32_t)part.left / width;
    for (int64_t row = (uint32_t)part.top / height; row * height < part.bottom; row++) {
        for (int64_t column = first_column; column * width < part.right; column++) {
            struct rect block = rect_at(column * width, row * height, width, height);
            bool hides = stamp->opaque && rect_contains(box, rect_intersection(block, strip->all));
            stack_up(strip, &strip->piles[row * strip->columns + column], stamp->content_hash,
                     (struct position){box.left - block.left, box.top - block.top}, hides);
        }
    }
}

/* Adds a fill or stroke to some blocks of one row. Those that it covers get only its colour. */
static void add_outline_to_row(const struct strip *strip, const struct stamp *stamp,
                               uint64_t content_hash, struct rect box, struct rect blocks)
{
    struct position size = {strip->block_width, strip->block_height};
    struct rect area = rect_magnified(blocks, size);
    enum block_cover covers[MAX_COVER_COLUMNS];
    outline_cover_row(stamp, rect_moved(area, stamp->box.left - box.left, stamp->box.top - box.top),
                      size.x, covers);
    uint64_t color_hash = hash_mix(UINT64_MAX, stamp->pixel);
    struct pile *piles = &strip->piles[blocks.top * strip->columns + blocks.left];
    for (int64_t i = 0; i < rect_width(blocks); i++) {
        struct rect block = rect_at(area.left + i * size.x, area.top, size.x, size.y);
        if (covers[i] == COVER_ALL && rect_contains(box, block))
            stack_up(strip, &piles[i], color_hash, (struct position){0, 0},
                     alpha_of(stamp->pixel) == 255);
        else if (covers[i] != COVER_NONE)
            stack_up(strip, &piles[i], content_hash,
                     (struct position){box.left - block.left, box.top - block.top}, false);
    }
}

/* Returns whether the stamp is a fill, a stroke or a group of them, none cut by its box. */
static bool is_whole_outlines(const struct stamp *stamp)
{
    for (size_t i = 0; i < stamp->part_count; i++)
        if (!rect_contains(stamp->box, stamp->parts[i].box) || !is_whole_outlines(&stamp->parts[i]))
            return false;
    return stamp->kind == STAMP_GROUP || stamp->outline;
}

/* `shift` is from the stamp's coordinates to the strip's corner. */
static void add_outlines(const struct strip *strip, const struct stamp *stamp,
                         uint64_t content_hash, struct position shift)
{
    for (size_t i = 0; i < stamp->part_count; i++)
        add_outlines(strip, &stamp->parts[i], hash_mix(content_hash, i), shift);
    struct rect box = rect_moved(stamp->box, shift.x, shift.y);
    struct rect part = rect_intersection(box, strip->all);
    if (stamp->kind == STAMP_GROUP || rect_is_empty(part))
        return;
    struct rect blocks =
        rect_in_steps(part, (struct position){strip->block_width, strip->block_height});
    for (int64_t row = blocks.top; row < blocks.bottom; row++) {
        for (int64_t left = blocks.left; left < blocks.right; left += MAX_COVER_COLUMNS) {
            struct rect some = rect_intersection(blocks, rect_at(left, row, MAX_COVER_COLUMNS, 1));
            add_outline_to_row(strip, stamp, content_hash, box, some);
        }
    }
}

static void add_stamp(void *context, const struct stamp *stamp, struct position shift,
                      struct position cell)
{
    (void)cell;
    const struct strip *strip = context;
    shift = (struct position){shift.x - strip->corner.x, shift.y - strip->corner.y};
    struct rect box = rect_moved(stamp->box, shift.x, shift.y);
    uint32_t width = strip->block_width, height = strip->block_height;
    int64_t block_area = (int64_t)width * height;
    /* Most tiles lie within one block. */
    if (rect_contains(strip->all, box) && !rect_is_empty(box)) {
        struct position place = {(uint32_t)box.left % width, (uint32_t)box.top % height};
        if (place.x + rect_width(box) <= width && place.y + rect_height(box) <= height) {
            size_t block = (uint32_t)box.top / height * strip->columns + (uint32_t)box.left / width;
            stack_up(strip, &strip->piles[block], stamp->content_hash, place,
                     stamp->opaque && rect_area(box) == block_area);
            return;
        }
    }
    struct rect part = rect_intersection(box, strip->all);
    if (rect_is_empty(part))
        return;
    /* The whole box decides, so that each strip hashes the stamp in the same way. */
    bool is_large = (double)rect_width(box) * (double)rect_height(box) >=
                    (double)(MIN_COVERED_BLOCKS * block_area);
    if (!stamp->sprite && is_large && is_whole_outlines(stamp))
        add_outlines(strip, stamp, stamp->content_hash, shift);
    else
        add_box(strip, stamp, box, part);
}

/* Adds a row of cells, each of which lies within its own block. `anchor` is that of any of them,
 * from the corner of its block. */
static void add_aligned_row(const struct strip *strip, const struct pass *pass,
                            struct position anchor, struct rect cells, struct pile *piles)
{
    int64_t block_area = (int64_t)strip->block_width * strip->block_height;
    uint32_t codes[CELLS_IN_BATCH];
    for (int64_t x = cells.left; x < cells.right; x += CELLS_IN_BATCH, piles += CELLS_IN_BATCH) {
        size_t count = (size_t)min64(cells.right - x, CELLS_IN_BATCH);
        cells_read_row(pass->cells, x, cells.top, count, codes);
        for (size_t i = 0; i < count; i++) {
            const struct stamp *stamp = &pass->stamps[codes[i]];
            if (!codes[i] || rect_is_empty(stamp->box))
                continue;
            struct rect box = rect_moved(stamp->box, anchor.x, anchor.y);
            bool fills_block = rect_width(box) * rect_height(box) == block_area;
            stack_up(strip, &piles[i], stamp->content_hash, (struct position){box.left, box.top},
                     stamp->opaque & fills_block);
        }
    }
}

/* In the commonest layer each cell has a block to itself, so no stamp needs to be placed. Returns
 * false, having added nothing, for any other pass. The answer is the same for every strip. */
static bool add_aligned_cells(const struct strip *strip, const struct pass *pass)
{
    struct position size = {strip->block_width, strip->block_height};
    if (pass->kind != PASS_CELLS || pass->grid.orientation != ORTHOGONAL || pass->left_out)
        return false;
    if (pass->grid.tile_width * pass->zoom.x != size.x ||
        pass->grid.tile_height * pass->zoom.y != size.y)
        return false;
    /* This is for the cell stored at 0,0, whose anchor is its bottom-left corner. */
    struct position anchor = {
        pass->origin.x * pass->zoom.x + pass->cell_shift.x * size.x - strip->corner.x,
        pass->origin.y * pass->zoom.y + (pass->cell_shift.y + 1) * size.y - strip->corner.y};
    struct rect block = rect_in_steps(rect_moved(pass->reach, anchor.x, anchor.y), size);
    if (rect_width(block) != 1 || rect_height(block) != 1)
        return false;
    anchor = (struct position){anchor.x - block.left * size.x, anchor.y - block.top * size.y};
    struct rect cells = rect_moved(rect_in_steps(strip->all, size), -block.left, -block.top);
    cells = rect_intersection(cells, pass->cells->bounds);
    for (int64_t y = cells.top; y < cells.bottom && !rect_is_empty(cells); y++) {
        struct pile *piles =
            &strip->piles[(y + block.top) * strip->columns + cells.left + block.left];
        add_aligned_row(strip, pass, anchor, (struct rect){cells.left, y, cells.right, y + 1},
                        piles);
    }
    return true;
}

static struct rect blocks_of_strip(const struct indexer *indexer, struct job job)
{
    struct position count = indexer->index->block_count;
    int64_t top = (int64_t)job.index * indexer->strip_rows;
    return (struct rect){0, top, count.x, min64(top + indexer->strip_rows, count.y)};
}

/* Returns the hash of a block that has nothing on it yet. */
static uint64_t background_hash(const struct scene *scene)
{
    return alpha_of(scene->background) == 255 ? OPAQUE_BIT : 0;
}

/* A block that is cut short, or is partly outside the picture, is never the same as a whole one. */
static void mark_edges(const struct indexer *indexer, struct rect blocks, struct pile *piles)
{
    const struct block_index *index = indexer->index;
    struct position size = index->block_size;
    struct rect area = rect_moved(index->area, -index->area.left, -index->area.top);
    struct rect picture =
        rect_moved(indexer->scene->view.flat_area, -index->area.left, -index->area.top);
    struct rect inside = rect_intersection(area, picture);
    if (rect_contains(inside, rect_magnified(blocks, size)))
        return;
    for (int64_t y = blocks.top; y < blocks.bottom; y++) {
        for (int64_t x = 0; x < blocks.right; x++, piles++) {
            struct rect block = rect_magnified(rect_at(x, y, 1, 1), size);
            if (rect_contains(inside, block))
                continue;
            struct rect kept = rect_intersection(block, area);
            struct rect drawn = rect_intersection(block, inside);
            drawn = rect_is_empty(drawn) ? (struct rect){0}
                                         : rect_moved(drawn, -block.left, -block.top);
            const int64_t sides[] = {rect_width(kept), rect_height(kept), drawn.left,
                                     drawn.top,        drawn.right,       drawn.bottom};
            uint64_t hash = rect_is_empty(drawn) ? 0 : piles->hash;
            for (size_t i = 0; i < COUNT_OF(sides); i++)
                hash = hash_mix(hash, (uint64_t)sides[i]);
            /* Outside the picture, only the background shows. */
            uint64_t shown =
                rect_contains(picture, kept) ? piles->hash : background_hash(indexer->scene);
            piles->hash = (hash & ~(uint64_t)OPAQUE_BIT) | (shown & OPAQUE_BIT);
        }
    }
}

static void hash_strip(void *context, struct job job)
{
    struct indexer *indexer = context;
    const struct scene *scene = indexer->scene;
    struct position size = indexer->index->block_size;
    struct rect blocks = blocks_of_strip(indexer, job);
    if (!indexer->strips[job.slot])
        indexer->strips[job.slot] =
            allocate((size_t)(blocks.right * indexer->strip_rows), sizeof(struct pile));
    if (!indexer->found[job.worker])
        indexer->found[job.worker] =
            allocate_unset(scene->max_items + scene->pass_count, sizeof(uint32_t));
    struct pile *piles = indexer->strips[job.slot];
    for (int64_t i = 0; i < rect_area(blocks); i++)
        piles[i] = (struct pile){.hash = background_hash(scene)};

    struct rect area =
        rect_intersection(block_index_pixels(indexer->index, blocks), indexer->index->area);
    uint32_t *passes = indexer->found[job.worker] + scene->max_items;
    size_t pass_count = scene_find_passes(scene, area, passes);
    for (size_t i = 0; i < pass_count; i++) {
        const struct pass *pass = &scene->passes[passes[i]];
        struct rect zoomed = rect_magnified(area, pass->zoom);
        struct strip strip = {
            .piles = piles,
            .pass = pass_set_of(passes[i]),
            .corner = {zoomed.left, zoomed.top},
            .all = rect_moved(zoomed, -zoomed.left, -zoomed.top),
            .block_width = (uint32_t)(size.x * pass->zoom.x),
            .block_height = (uint32_t)(size.y * pass->zoom.y),
            .columns = (uint32_t)blocks.right,
        };
        if (add_aligned_cells(&strip, pass))
            continue;
        struct rect picture = rect_magnified(scene->view.flat_area, pass->zoom);
        pass_visit(pass, rect_intersection(zoomed, picture),
                   &(struct stamp_visitor){add_stamp, &strip, indexer->found[job.worker]});
    }
    mark_edges(indexer, blocks, piles);
}

static uint32_t find_stack(struct indexer *indexer, uint64_t hash, struct position block)
{
    struct block_index *index = indexer->index;
    uint32_t number = intern_table_find(&indexer->hashes, hash);
    if (number != NOT_INTERNED)
        return number + 1;
    if (index->stacks.count == MAX_STACKS) {
        index->stacks.items[0].surely_opaque &= hash & OPAQUE_BIT;
        return 0;
    }
    LIST_APPEND(index->stacks, (struct stack){.block = block, .surely_opaque = hash & OPAQUE_BIT});
    return intern_table_add(&indexer->hashes, hash) + 1;
}

static bool number_strip(void *context, struct job job)
{
    struct indexer *indexer = context;
    struct block_index *index = indexer->index;
    struct rect blocks = blocks_of_strip(indexer, job);
    const struct pile *piles = indexer->strips[job.slot];
    for (int64_t y = blocks.top; y < blocks.bottom; y++) {
        for (int64_t x = 0; x < blocks.right; x++) {
            uint32_t stack = find_stack(indexer, piles[x].hash, (struct position){x, y});
            index->stacks.items[stack].uses++;
            index->stacks.items[stack].passes |= piles[x].passes;
            indexer->row_of_stacks[x] = stack;
        }
        packed_array_append(&index->stack_of_block, indexer->row_of_stacks, (size_t)blocks.right);
        piles += blocks.right;
    }
    return true;
}

/* Any size gives the right picture; one that keeps step with the grid gives few stacks. */
static int64_t block_side(int64_t period)
{
    int64_t side = period * ceil_divide(MIN_BLOCK_SIDE, period);
    while (side > USUAL_BLOCK_SIDE && side % 2 == 0)
        side /= 2;
    return side <= MAX_BLOCK_SIDE ? side : USUAL_BLOCK_SIDE;
}

/* Blocks keep step with the grid, unless their edges would then fall inside output pixels. */
static int64_t first_block_start(int64_t window_start, int64_t anchor, int64_t side,
                                 struct ratio scale)
{
    int64_t from = anchor % scale.denominator ? anchor : 0;
    return from + floor_divide(window_start - from, side) * side;
}

bool block_index_build(struct block_index *index, const struct scene *scene, int threads)
{
    struct position size = {block_side(scene->period.x), block_side(scene->period.y)};
    struct rect area = scene->view.window;
    /* Interpolation looks one pixel past the window. */
    if (scene->filter == FILTER_SMOOTH)
        area = rect_union(area, rect_intersection(rect_grown(area, 1, 1), scene->view.flat_area));
    area.left = first_block_start(area.left, scene->view.anchor.x, size.x, scene->view.scale_x);
    area.top = first_block_start(area.top, scene->view.anchor.y, size.y, scene->view.scale_y);
    struct position count = {ceil_divide(rect_width(area), size.x),
                             ceil_divide(rect_height(area), size.y)};
    /* A projection or an interpolation makes a pixel depend on more than its own block. */
    bool blocks_mingle = scene->view.projected ||
                         (scene->filter == FILTER_SMOOTH && scene->zoom.x * scene->zoom.y > 1);
    bool blocks_are_huge = max64(size.x * scene->zoom.x, size.y * scene->zoom.y) > MAX_BLOCK_SIDE;
    bool is_mostly_empty = count.x * count.y > BLOCKS_PER_CELL * scene->cell_count + MAX_STACKS;
    if (blocks_mingle || blocks_are_huge || is_mostly_empty || count.x > MAX_COLUMNS)
        return false;

    index->area = area;
    index->block_size = size;
    index->block_count = count;
    LIST_APPEND(index->stacks, (struct stack){.passes = ALL_PASSES, .surely_opaque = true});
    struct indexer indexer = {
        .index = index,
        .scene = scene,
        .strip_rows = clamp64(BLOCKS_IN_STRIP / count.x, 1, count.y),
        .row_of_stacks = allocate((size_t)count.x, sizeof(uint32_t)),
    };
    size_t strip_count = (size_t)ceil_divide(count.y, indexer.strip_rows);
    pipeline_run(&(struct pipeline){strip_count, threads, &indexer, hash_strip, number_strip});
    packed_array_seal(&index->stack_of_block);
    for (int i = 0; i < MAX_WORKERS; i++)
        free(indexer.found[i]);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(indexer.strips[i]);
    free(indexer.row_of_stacks);
    intern_table_free(&indexer.hashes);
    return true;
}

void block_index_free(struct block_index *index)
{
    free(index->stacks.items);
    packed_array_free(&index->stack_of_block);
}

struct common_stacks block_index_common_stacks(const struct block_index *index, int64_t min_uses,
                                               size_t max_count)
{
    for (;; min_uses += min_uses / 2 + 1) {
        struct common_stacks common = {.min_uses = min_uses};
        for (size_t i = 1; i < index->stacks.count; i++) {
            if (index->stacks.items[i].uses >= min_uses) {
                common.count++;
                common.blocks += index->stacks.items[i].uses;
            }
        }
        if (common.count <= max_count)
            return common;
    }
}

struct stack_visit {
    size_t stack_count;
    void (*visit)(void *context, int worker, size_t stack);
    void *context;
};

static void visit_some_stacks(void *context, struct job job)
{
    const struct stack_visit *all = context;
    size_t first = 1 + job.index * STACKS_IN_JOB;
    for (size_t stack = first; stack < first + STACKS_IN_JOB && stack < all->stack_count; stack++)
        all->visit(all->context, job.worker, stack);
}

void block_index_visit_stacks(const struct block_index *index, int threads,
                              void (*visit)(void *context, int worker, size_t stack), void *context)
{
    struct stack_visit all = {index->stacks.count, visit, context};
    size_t job_count = (size_t)ceil_divide((int64_t)all.stack_count - 1, STACKS_IN_JOB);
    pipeline_run(&(struct pipeline){job_count, threads, &all, visit_some_stacks, NULL});
}
