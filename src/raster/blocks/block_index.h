/* block_index.h: finds which blocks of a scene look the same, without drawing any.
 * The canvas is cut into blocks that follow the grid. A block's stack is the stamps that show in
 * it, in order, and where each lies. On a typical map thousands of blocks share each stack. */
#pragma once

#include "base/packed_array.h"
#include "raster/painter.h"

struct stack {
    struct position block; /* This is the first block that has the stack. */
    int64_t uses;
    pass_set passes; /* No others show in any of its blocks. */
    bool surely_opaque;
};

struct block_index {
    /* This is the part of the canvas that is shown, grown to start at the corner of a block. */
    struct rect area;
    struct position block_size; /* in canvas pixels */
    struct position block_count;
    /* Stack 0 stands for all those that came after the list was full, and has no block. */
    LIST(struct stack) stacks;
    struct packed_array stack_of_block; /* row by row */
};

/* Returns false if the scene is not of a kind that blocks can describe, or would not repay the
 * work. The index starts zeroed, and is to be freed either way. */
bool block_index_build(struct block_index *index, const struct scene *scene, int threads);
void block_index_free(struct block_index *index);

/* Returns the canvas pixels of some blocks. The last in a row or column may pass the index's area.
 */
static inline struct rect block_index_pixels(const struct block_index *index, struct rect blocks)
{
    return rect_moved(rect_magnified(blocks, index->block_size), index->area.left, index->area.top);
}

/* `count` stacks have at least `min_uses`, and together they fill this many `blocks`. */
struct common_stacks {
    int64_t min_uses;
    size_t count;
    int64_t blocks;
};

/* Raises `min_uses` until no more than `max_count` stacks have that many. */
struct common_stacks block_index_common_stacks(const struct block_index *index, int64_t min_uses,
                                               size_t max_count);

/* Calls `visit` for every stack but the first, on several threads. */
void block_index_visit_stacks(const struct block_index *index, int threads,
                              void (*visit)(void *context, int worker, size_t stack),
                              void *context);
