/* The table of stacks: each is drawn, scaled and packed once, by the general path, and bands are
 * then put together by copying. So many layers cost as one. */
#include "raster/picture_private.h"

#include <string.h>

enum {
    TABLE_SIZE = 12 * 1024 * 1024,
    COLUMN_BATCH = 128,
    /* Fewer kept blocks than this, between two that are not, are drawn along with them. */
    MIN_COPIED_RUN = 3,
};

static size_t block_stride(const struct picture *picture)
{
    return (size_t)picture->block_size.x * picture->source.pixel_format;
}

static void draw_stack(void *context, int worker, size_t number)
{
    struct picture *picture = context;
    struct stack stack = picture->index.stacks.items[number];
    if (picture->stack_bytes[number])
        picture_draw_packed(picture, worker, stack.passes, picture_block_area(picture, stack.block),
                            picture->stack_bytes[number], block_stride(picture));
}

void stack_table_build(struct picture *picture)
{
    const struct block_index *index = &picture->index;
    size_t block_bytes = block_stride(picture) * (size_t)picture->block_size.y;
    struct common_stacks kept = block_index_common_stacks(index, 1, TABLE_SIZE / block_bytes);
    /* Drawing block by block is slower than drawing bands, so half must be saved. */
    if (2 * (kept.blocks - (int64_t)kept.count) < index->block_count.x * index->block_count.y)
        return;

    picture->table = allocate_unset(kept.count, block_bytes);
    unsigned char *next = picture->table;
    picture->stack_bytes = allocate(index->stacks.count, sizeof *picture->stack_bytes);
    for (size_t i = 1; i < index->stacks.count; i++) {
        if (index->stacks.items[i].uses >= kept.min_uses) {
            picture->stack_bytes[i] = next;
            next += block_bytes;
        }
    }
    block_index_visit_stacks(index, picture->threads, draw_stack, picture);
}

/* A run is the same part of each of several blocks, which go side by side. */
struct block_run {
    const unsigned char *const *blocks;
    size_t count;
    /* The part starts `offset` bytes into a block, and has `size` bytes of each row of `stride`. */
    size_t offset, size, stride;
    int64_t rows;
};

/* Rows are short, so they are copied in steps of a constant size, the last one overlapping. */
ALWAYS_INLINE void copy_in_steps(struct block_run run, size_t size, size_t step, unsigned char *out,
                                 size_t stride)
{
    for (int64_t y = 0; y < run.rows; y++, run.offset += run.stride) {
        unsigned char *to = out + (size_t)y * stride;
        for (size_t block = 0; block < run.count; block++, to += size) {
            const unsigned char *from = run.blocks[block] + run.offset;
            for (size_t i = 0; i + step < size; i += step)
                memcpy(to + i, from + i, step);
            memcpy(to + size - step, from + size - step, step);
        }
    }
}

static void copy_run(struct block_run run, unsigned char *out, size_t stride)
{
    if (run.size == 16)
        copy_in_steps(run, 16, 16, out, stride);
    else if (run.size >= 32)
        copy_in_steps(run, run.size, 32, out, stride);
    else if (run.size >= 16)
        copy_in_steps(run, run.size, 16, out, stride);
    else if (run.size >= 4)
        copy_in_steps(run, run.size, 4, out, stride);
    else
        copy_in_steps(run, run.size, 1, out, stride);
}

/* Returns where the run of blocks from `first` ends. They are all copied, or all drawn. */
static int64_t find_run_end(const unsigned char *const *kept, int64_t first, int64_t count)
{
    int64_t end = first + 1;
    if (kept[first]) {
        while (end < count && kept[end])
            end++;
        return end;
    }
    for (int64_t i = end; i < min64(count, end + MIN_COPIED_RUN); i++)
        if (!kept[i])
            end = i + 1;
    return end;
}

/* `area` is counted from the first block. It lies in one row of blocks, and spans either part of
 * one or up to COLUMN_BATCH whole. */
static void fill_blocks(struct picture *picture, int worker, struct rect area, unsigned char *out,
                        size_t stride)
{
    struct position size = picture->block_size;
    struct rect blocks = rect_in_steps(area, size);
    int64_t count = rect_width(blocks);
    int64_t width = rect_width(area) / count;
    uint32_t stacks[COLUMN_BATCH];
    const unsigned char *kept[COLUMN_BATCH];
    packed_array_read(&picture->index.stack_of_block,
                      (size_t)(blocks.top * picture->index.block_count.x + blocks.left),
                      (size_t)count, stacks);
    for (int64_t i = 0; i < count; i++)
        kept[i] = picture->stack_bytes[stacks[i]];

    size_t pixel_size = picture->source.pixel_format;
    struct block_run run = {
        .offset = (size_t)(area.top % size.y * size.x + area.left % size.x) * pixel_size,
        .size = (size_t)width * pixel_size,
        .stride = block_stride(picture),
        .rows = rect_height(area),
    };
    for (int64_t first = 0, end; first < count; first = end) {
        end = find_run_end(kept, first, count);
        run.blocks = kept + first;
        run.count = (size_t)(end - first);
        struct rect part = {area.left + first * width, area.top, area.left + end * width,
                            area.bottom};
        unsigned char *to = out + (size_t)first * run.size;
        if (kept[first]) {
            copy_run(run, to, stride);
            continue;
        }
        pass_set passes = 0;
        for (int64_t i = first; i < end; i++)
            passes |= picture->index.stacks.items[stacks[i]].passes;
        picture_draw_packed(picture, worker, passes,
                            rect_moved(part, picture->blocks.left, picture->blocks.top), to,
                            stride);
    }
}

void stack_table_fill(struct picture *picture, int worker, struct rect area, unsigned char *out,
                      size_t stride)
{
    struct position size = picture->block_size;
    area = rect_moved(area, -picture->blocks.left, -picture->blocks.top);
    for (struct rect part = area; part.top < area.bottom; part.top = part.bottom) {
        part.bottom = min64((part.top / size.y + 1) * size.y, area.bottom);
        for (part.left = area.left; part.left < area.right; part.left = part.right) {
            /* A block that is cut at either end of the area is a part by itself. */
            int64_t whole = part.left % size.x ? 0 : (area.right - part.left) / size.x;
            int64_t end_column = part.left / size.x + clamp64(whole, 1, COLUMN_BATCH);
            part.right = min64(end_column * size.x, area.right);
            size_t offset = (size_t)(part.top - area.top) * stride +
                            (size_t)(part.left - area.left) * picture->source.pixel_format;
            fill_blocks(picture, worker, part, out + offset, stride);
        }
    }
}
