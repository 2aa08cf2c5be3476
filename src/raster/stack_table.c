/* The table of stacks: each is drawn, scaled and packed once, by the general path, and bands are
 * then put together by copying. So many layers cost as one. */
#include "raster/picture.h"

#include <stdlib.h>
#include <string.h>

enum {
    TABLE_SIZE = 12 * 1024 * 1024,
    STACKS_IN_JOB = 64,
    COLUMN_BATCH = 512,
    /* Fewer kept blocks than this, between two that are not, are drawn along with them. */
    SHORTEST_COPIED_RUN = 3,
};

static size_t block_stride(const struct picture *picture)
{
    return (size_t)picture->block_size.x * picture->source.layout;
}

static void draw_stacks(void *context, struct job job)
{
    struct picture *picture = context;
    const struct survey *survey = &picture->survey;
    for (size_t i = job.index * STACKS_IN_JOB;
         i < (job.index + 1) * STACKS_IN_JOB && i < survey->stacks.count; i++)
        if (picture->stack_bytes[i])
            picture_draw_packed(picture, job.worker,
                                picture_block_area(picture, survey->stacks.items[i].block),
                                picture->stack_bytes[i], block_stride(picture));
}

struct coverage {
    int64_t stacks, blocks;
};

static struct coverage coverage_from(const struct survey *survey, int64_t fewest_uses)
{
    struct coverage coverage = {0};
    for (size_t i = 1; i < survey->stacks.count; i++) {
        if (survey->stacks.items[i].uses >= fewest_uses) {
            coverage.stacks++;
            coverage.blocks += survey->stacks.items[i].uses;
        }
    }
    return coverage;
}

void stack_table_build(struct picture *picture)
{
    const struct survey *survey = &picture->survey;
    size_t block_bytes = block_stride(picture) * (size_t)picture->block_size.y;
    int64_t fewest_uses = 1;
    struct coverage kept = coverage_from(survey, fewest_uses);
    while ((size_t)kept.stacks * block_bytes > TABLE_SIZE) {
        fewest_uses += fewest_uses / 2 + 1;
        kept = coverage_from(survey, fewest_uses);
    }
    /* Drawing block by block is slower than drawing bands, so half must be saved. */
    if (2 * (kept.blocks - kept.stacks) < survey->block_count.x * survey->block_count.y)
        return;

    unsigned char *next = picture->table = allocate((size_t)kept.stacks, block_bytes);
    picture->stack_bytes = allocate(survey->stacks.count, sizeof *picture->stack_bytes);
    for (size_t i = 1; i < survey->stacks.count; i++) {
        if (survey->stacks.items[i].uses >= fewest_uses) {
            picture->stack_bytes[i] = next;
            next += block_bytes;
        }
    }
    pipeline_run(&(struct pipeline){(survey->stacks.count + STACKS_IN_JOB - 1) / STACKS_IN_JOB,
                                    picture->threads, picture, draw_stacks, NULL});
}

/* Rows are short, so they are copied in steps of a constant size, the last one overlapping. */
static inline __attribute__((always_inline)) void
copy_in_steps(unsigned char *out, size_t out_stride, const unsigned char *from, size_t from_stride,
              size_t size, int64_t rows, size_t step)
{
    for (int64_t y = 0; y < rows; y++, out += out_stride, from += from_stride) {
        for (size_t i = 0; i + step < size; i += step)
            memcpy(out + i, from + i, step);
        memcpy(out + size - step, from + size - step, step);
    }
}

static void copy_rows(unsigned char *out, size_t out_stride, const unsigned char *from,
                      size_t from_stride, size_t size, int64_t rows)
{
    if (size >= 32)
        copy_in_steps(out, out_stride, from, from_stride, size, rows, 32);
    else if (size >= 16)
        copy_in_steps(out, out_stride, from, from_stride, size, rows, 16);
    else if (size >= 4)
        copy_in_steps(out, out_stride, from, from_stride, size, rows, 4);
    else
        copy_in_steps(out, out_stride, from, from_stride, size, rows, 1);
}

/* `area` lies in one row of blocks, and spans `count` of them, from `first`. */
static void fill_blocks(struct picture *picture, int worker, struct rect area,
                        struct position first, int64_t count, unsigned char *out, size_t stride)
{
    uint32_t stacks[COLUMN_BATCH];
    packed_array_read(&picture->survey.stack_of_block,
                      (size_t)(first.y * picture->survey.block_count.x + first.x), (size_t)count,
                      stacks);
    struct position size = picture->block_size;
    size_t pixel_size = picture->source.layout, from_stride = block_stride(picture);
    size_t skipped_rows = (size_t)(area.top - first.y * size.y) * from_stride;
    for (int64_t i = 0, end = 1; i < count; i = end++) {
        const unsigned char *kept = picture->stack_bytes[stacks[i]];
        for (int64_t k = end; !kept && k < min64(count, end + SHORTEST_COPIED_RUN); k++)
            if (!picture->stack_bytes[stacks[k]])
                end = k + 1;
        int64_t block_left = (first.x + i) * size.x;
        struct rect part = {max64(block_left, area.left), area.top,
                            min64((first.x + end) * size.x, area.right), area.bottom};
        unsigned char *to = out + (size_t)(part.left - area.left) * pixel_size;
        if (kept)
            copy_rows(to, stride,
                      kept + skipped_rows + (size_t)(part.left - block_left) * pixel_size,
                      from_stride, (size_t)rect_width(part) * pixel_size, rect_height(part));
        else
            picture_draw_packed(picture, worker, part, to, stride);
    }
}

void stack_table_fill(struct picture *picture, int worker, struct rect area, unsigned char *out,
                      size_t stride)
{
    struct rect blocks = rect_in_steps(area, picture->block_size);
    for (int64_t y = blocks.top; y < blocks.bottom; y++) {
        for (int64_t x = blocks.left; x < blocks.right; x += COLUMN_BATCH) {
            int64_t count = min64(COLUMN_BATCH, blocks.right - x);
            struct rect part = rect_intersection(
                rect_magnified(rect_at(x, y, count, 1), picture->block_size), area);
            fill_blocks(picture, worker, part, (struct position){x, y}, count,
                        out + (size_t)(part.top - area.top) * stride +
                            (size_t)(part.left - area.left) * picture->source.layout,
                        stride);
        }
    }
}
