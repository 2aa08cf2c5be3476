/* The area filter is a sum with integer weights, so it can be taken in parts. In one row of blocks
 * an output row weighs the rows of every block alike. So each stack there is summed once: down its
 * columns, and then as a running sum across them. An output pixel is then the difference between
 * the running sums at its two edges, however many canvas pixels it covers.
 *
 * The pixels of stacks that are used often are drawn once and kept. The others are drawn as each
 * row of blocks is reached. */
#include "raster/picture_private.h"

#include "raster/resample.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT_BYTES = 8 * 1024 * 1024,
    MIN_KEPT_USES = 3,
    /* The canvas is taken in strips. Wider ones repeat more stacks, but the width of all the
     * workers' strips together bounds their memory, to about 12 MiB. */
    MAX_STRIP_WIDTH = 7168,
    WIDTH_OF_ALL_STRIPS = 49152,
    STRIP_HEIGHT = 32,
    MAX_PIXEL_WIDTH = WIDTH_OF_ALL_STRIPS / MAX_WORKERS, /* canvas pixels to one of the output */
};

_Static_assert((int)STRIP_HEIGHT <= (int)MAX_SUMMED_ROWS, "a strip is summed at once");

/* Each worker has one of these, whose arrays are as long as the widest strip needs. The first block
 * of the strip that has a stack is called that stack's original. Only originals are summed. */
struct strip {
    struct painter *painter;
    int64_t first_column; /* The strip starts at this column of the index's blocks. */
    size_t block_count, pixel_count;
    uint32_t *stacks;
    uint32_t *original_of_stack; /* An entry may be left from another strip, so it is checked. */

    /* Each original has its column in the strip, its pixels and its sums. */
    size_t original_count;
    uint32_t *originals;
    struct surface *sources;
    uint32_t *running_sums;

    uint32_t *drawn_pixels; /* The sources of stacks that are not kept point into this. */
    struct summed_block *summed_blocks;
    struct pixel_edge *edges;
    double *partial_sums; /* These carry an output row that began in the strip above. */
    uint32_t *output_row;
    struct arena arena;
};

struct block_filter {
    struct picture *picture;
    struct resample_axis x, y;
    struct position block_size;
    /* Blocks outside these are cut short by the window, and are drawn whole where needed. */
    struct rect whole_blocks;
    uint32_t **kept_pixels; /* Each stack has an entry, which is NULL if it is not kept. */
    uint32_t *kept_memory;
    struct strip *strips[MAX_WORKERS];
};

static struct rect block_area(const struct block_filter *filter, struct position block)
{
    return block_index_pixels(&filter->picture->index, rect_at(block.x, block.y, 1, 1));
}

static void draw_kept_stack(void *context, int worker, size_t number)
{
    struct block_filter *filter = context;
    if (!filter->kept_pixels[number])
        return;
    struct stack stack = filter->picture->index.stacks.items[number];
    struct surface out = surface_of(filter->kept_pixels[number], block_area(filter, stack.block));
    painter_composite(picture_worker(filter->picture, worker, stack.passes)->painter, &out);
}

static void keep_common_stacks(struct block_filter *filter)
{
    const struct block_index *index = &filter->picture->index;
    size_t block_pixels = (size_t)(filter->block_size.x * filter->block_size.y);
    struct common_stacks common = block_index_common_stacks(
        index, MIN_KEPT_USES, KEPT_BYTES / sizeof(uint32_t) / block_pixels);
    filter->kept_memory = allocate_unset(common.count * block_pixels, sizeof(uint32_t));
    filter->kept_pixels = allocate(index->stacks.count, sizeof *filter->kept_pixels);
    uint32_t *next = filter->kept_memory;
    for (size_t i = 1; i < index->stacks.count; i++) {
        if (index->stacks.items[i].uses >= common.min_uses) {
            filter->kept_pixels[i] = next;
            next += block_pixels;
        }
    }
    block_index_visit_stacks(index, filter->picture->threads, draw_kept_stack, filter);
}

static bool shrinks_by_area(struct resample_axis axis)
{
    return axis.filter == AXIS_AREA && axis.scale.numerator < axis.scale.denominator;
}

bool block_filter_serves(const struct scene *scene)
{
    struct resample_axis x, y;
    scene_output_axes(scene, &x, &y);
    if (scene->zoom.x * scene->zoom.y > 1 || !shrinks_by_area(x) || !shrinks_by_area(y))
        return false;
    int64_t pixel_width = x.scale.denominator / x.scale.numerator + 2;
    int64_t column_weight = min64(y.scale.denominator, STRIP_HEIGHT * y.scale.numerator);
    return pixel_width <= MAX_PIXEL_WIDTH && y.scale.numerator <= MAX_ROW_WEIGHT &&
           255 * column_weight * pixel_width <= INT32_MAX &&
           (double)x.scale.denominator * (double)y.scale.denominator <= MAX_TOTAL_IN_DOUBLES;
}

struct block_filter *block_filter_new(struct picture *picture)
{
    const struct block_index *index = &picture->index;
    struct block_filter *filter = allocate(1, sizeof *filter);
    filter->picture = picture;
    scene_output_axes(picture->scene, &filter->x, &filter->y);
    filter->block_size = index->block_size;
    filter->whole_blocks = rect_at(0, 0, rect_width(index->area) / index->block_size.x,
                                   rect_height(index->area) / index->block_size.y);
    keep_common_stacks(filter);
    return filter;
}

static void strip_free(struct strip *strip)
{
    if (!strip)
        return;
    arena_free(&strip->arena);
    free(strip->drawn_pixels);
    free(strip->running_sums);
    free(strip);
}

void block_filter_free(struct block_filter *filter)
{
    if (!filter)
        return;
    for (int i = 0; i < MAX_WORKERS; i++)
        strip_free(filter->strips[i]);
    free(filter->kept_pixels);
    free(filter->kept_memory);
    free(filter);
}

/* The result is in output pixels. */
static int64_t widest_strip(const struct block_filter *filter)
{
    int64_t workers = clamp64(filter->picture->threads, 1, MAX_WORKERS);
    int64_t canvas_width = min64(MAX_STRIP_WIDTH, WIDTH_OF_ALL_STRIPS / workers);
    int64_t width = canvas_width * filter->x.scale.numerator / filter->x.scale.denominator;
    return min64(width, filter->picture->source.width);
}

static size_t sums_in_block(const struct block_filter *filter)
{
    return 4 * (size_t)(filter->block_size.x + 1);
}

static struct strip *strip_new(const struct block_filter *filter, int worker)
{
    struct ratio scale = filter->x.scale;
    size_t pixels = (size_t)widest_strip(filter);
    int64_t canvas_width = (int64_t)pixels * scale.denominator / scale.numerator + 2;
    size_t blocks = (size_t)(canvas_width / filter->block_size.x + 2);
    struct strip *strip = allocate(1, sizeof *strip);
    struct arena *arena = &strip->arena;
    strip->painter = picture_worker(filter->picture, worker, ALL_PASSES)->painter;
    strip->stacks = arena_allocate(arena, blocks, sizeof *strip->stacks);
    strip->original_of_stack = arena_allocate(arena, filter->picture->index.stacks.count,
                                              sizeof *strip->original_of_stack);
    strip->originals = arena_allocate(arena, blocks, sizeof *strip->originals);
    strip->sources = arena_allocate(arena, blocks, sizeof *strip->sources);
    strip->summed_blocks = arena_allocate(arena, blocks, sizeof *strip->summed_blocks);
    strip->edges = arena_allocate(arena, pixels + 1, sizeof *strip->edges);
    strip->partial_sums = arena_allocate(arena, 4 * pixels, sizeof *strip->partial_sums);
    strip->output_row = arena_allocate(arena, pixels, sizeof *strip->output_row);
    strip->drawn_pixels =
        allocate_unset(blocks * (size_t)filter->block_size.x * STRIP_HEIGHT, sizeof(uint32_t));
    strip->running_sums = allocate_unset(blocks * sums_in_block(filter), sizeof(uint32_t));
    return strip;
}

/* Finds the blocks under the output pixels from `left` up to `right`, and those pixels' edges. */
static void place_edges(const struct block_filter *filter, struct strip *strip, int64_t left,
                        int64_t right)
{
    uint32_t width = (uint32_t)filter->block_size.x;
    struct taps taps = resample_taps(filter->x, left);
    int64_t index_left = filter->picture->index.area.left;
    strip->first_column = floor_divide(taps.first - index_left, width);
    int64_t origin = index_left + strip->first_column * width;
    strip->edges[0] = (struct pixel_edge){0, (uint32_t)(taps.first - origin),
                                          (uint32_t)filter->x.scale.numerator - taps.first_weight};
    strip->pixel_count = (size_t)(right - left);
    for (size_t i = 0; i < strip->pixel_count; i++) {
        taps = resample_taps(filter->x, left + (int64_t)i);
        uint32_t x = (uint32_t)(taps.last - origin);
        strip->edges[i + 1] = (struct pixel_edge){x / width, x % width, taps.last_weight};
    }
    strip->block_count = strip->edges[strip->pixel_count].block + 1;
}

/* A block that is not whole gets stack 0, which is never the same as another. */
static void read_stacks(const struct block_filter *filter, struct strip *strip, int64_t row)
{
    const struct block_index *index = &filter->picture->index;
    struct rect blocks = rect_at(strip->first_column, row, (int64_t)strip->block_count, 1);
    struct rect whole = rect_intersection(blocks, filter->whole_blocks);
    memset(strip->stacks, 0, strip->block_count * sizeof *strip->stacks);
    if (!rect_is_empty(whole))
        packed_array_read(&index->stack_of_block, (size_t)(row * index->block_count.x + whole.left),
                          (size_t)rect_width(whole), strip->stacks + (whole.left - blocks.left));
}

/* Lists the originals, and points every block at the sums of its own. */
static void find_originals(const struct block_filter *filter, struct strip *strip)
{
    strip->original_count = 0;
    for (uint32_t column = 0; column < strip->block_count; column++) {
        uint32_t stack = strip->stacks[column];
        uint32_t original = strip->original_of_stack[stack];
        bool is_known = stack && original < strip->original_count &&
                        strip->stacks[strip->originals[original]] == stack;
        if (!is_known) {
            original = (uint32_t)strip->original_count;
            strip->original_count++;
            strip->original_of_stack[stack] = original;
            strip->originals[original] = column;
        }
        strip->summed_blocks[column].sums = strip->running_sums + original * sums_in_block(filter);
    }
}

static const struct stack *original_stack(const struct block_filter *filter,
                                          const struct strip *strip, size_t original)
{
    return &filter->picture->index.stacks.items[strip->stacks[strip->originals[original]]];
}

static uint32_t *kept_original(const struct block_filter *filter, const struct strip *strip,
                               size_t original)
{
    return filter->kept_pixels[strip->stacks[strip->originals[original]]];
}

/* Originals that lie side by side are drawn together. Returns where the run from `first` ends. */
static size_t find_run_end(const struct block_filter *filter, const struct strip *strip,
                           size_t first)
{
    size_t end = first + 1;
    while (end < strip->original_count && !kept_original(filter, strip, end) &&
           strip->originals[end] == strip->originals[end - 1] + 1)
        end++;
    return end;
}

/* Gets the canvas rows from `top` up to `bottom` of each original, in row `row` of the blocks. */
static void fetch_originals(const struct block_filter *filter, struct strip *strip, int64_t row,
                            int64_t top, int64_t bottom)
{
    uint32_t *free_pixels = strip->drawn_pixels;
    int64_t width = filter->block_size.x;
    for (size_t i = 0; i < strip->original_count;) {
        struct position block = {strip->first_column + strip->originals[i], row};
        struct rect area = block_area(filter, block);
        uint32_t *kept = kept_original(filter, strip, i);
        if (kept) {
            strip->sources[i] = surface_of(kept, area);
            i++;
            continue;
        }
        size_t end = find_run_end(filter, strip, i);
        area = (struct rect){area.left, top, area.left + (int64_t)(end - i) * width, bottom};
        struct surface run = surface_of(free_pixels, area);
        pass_set passes = 0;
        for (size_t k = i; k < end; k++)
            passes |= original_stack(filter, strip, k)->passes;
        painter_expect(strip->painter, passes);
        painter_composite(strip->painter, &run);
        free_pixels += rect_area(area);
        for (; i < end; i++, area.left += width)
            strip->sources[i] = surface_part(&run, rect_at(area.left, top, width, bottom - top));
    }
}

/* Takes the running sums of the canvas rows from `top` up to `bottom`, all of which `rows` taps. */
static void sum_blocks(const struct block_filter *filter, struct strip *strip, struct taps rows,
                       int64_t top, int64_t bottom)
{
    uint32_t between = (uint32_t)filter->y.scale.numerator;
    struct row_weights weights = {bottom - top, tap_weight(rows, top, between), between,
                                  bottom - top > 1 ? tap_weight(rows, bottom - 1, between) : 0};
    size_t width = (size_t)filter->block_size.x;
    for (size_t i = 0; i < strip->original_count; i++) {
        const struct surface *source = &strip->sources[i];
        filter->picture->kernels->sum_running(strip->running_sums + i * sums_in_block(filter),
                                              surface_at(source, source->area.left, top),
                                              source->stride, width, &weights);
    }
    uint32_t before[4] = {0};
    for (size_t i = 0; i < strip->block_count; i++) {
        struct summed_block *block = &strip->summed_blocks[i];
        const uint32_t *total = block->sums + 4 * width;
        memcpy(block->before, before, sizeof before);
        for (int channel = 0; channel < 4; channel++)
            before[channel] += total[channel];
    }
}

/* `area` is at most as wide as a strip. Unless `packs`, the pixels stay premultiplied. */
static void fill_columns(const struct block_filter *filter, struct strip *strip, struct rect area,
                         bool packs, unsigned char *out, size_t stride)
{
    const struct picture *picture = filter->picture;
    place_edges(filter, strip, area.left, area.right);
    struct summed_row summed = {
        .blocks = strip->summed_blocks,
        .edges = strip->edges,
        .between = (double)filter->x.scale.numerator,
        .total = (uint64_t)(filter->x.scale.denominator * filter->y.scale.denominator),
        .partial_sums = strip->partial_sums,
    };
    int64_t end = resample_taps(filter->y, area.bottom - 1).last + 1;
    int64_t bottom = INT64_MIN; /* The canvas rows above this have been fetched. */
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        struct taps rows = resample_taps(filter->y, y);
        for (int64_t next = rows.first; next <= rows.last; next = bottom) {
            if (next >= bottom) {
                int64_t row = floor_divide(next - picture->index.area.top, filter->block_size.y);
                bottom = block_area(filter, (struct position){0, row}).bottom;
                bottom = min64(min64(bottom, next + STRIP_HEIGHT), end);
                read_stacks(filter, strip, row);
                find_originals(filter, strip);
                fetch_originals(filter, strip, row, next, bottom);
            }
            sum_blocks(filter, strip, rows, next, min64(rows.last + 1, bottom));
            summed.continues = next > rows.first;
            uint32_t *pixels = rows.last < bottom ? strip->output_row : NULL;
            picture->kernels->average_between(pixels, &summed, strip->pixel_count);
        }
        if (packs)
            picture_pack_row(picture, strip->output_row, strip->pixel_count, out);
        else
            memcpy(out, strip->output_row, strip->pixel_count * sizeof *strip->output_row);
    }
}

static void fill_strips(struct block_filter *filter, int worker, struct rect area, bool packs,
                        unsigned char *out, size_t stride)
{
    size_t pixel_size = packs ? filter->picture->source.pixel_format : sizeof(uint32_t);
    if (!filter->strips[worker])
        filter->strips[worker] = strip_new(filter, worker);
    int64_t strips_across = ceil_divide(rect_width(area), widest_strip(filter));
    int64_t width = ceil_divide(rect_width(area), strips_across);
    for (int64_t left = area.left; left < area.right; left += width) {
        struct rect part = {left, area.top, min64(left + width, area.right), area.bottom};
        size_t offset = (size_t)(left - area.left) * pixel_size;
        fill_columns(filter, filter->strips[worker], part, packs, out + offset, stride);
    }
}

void block_filter_fill(struct block_filter *filter, int worker, struct rect area,
                       unsigned char *out, size_t stride)
{
    fill_strips(filter, worker, area, true, out, stride);
}

void block_filter_draw(struct block_filter *filter, int worker, const struct surface *out)
{
    fill_strips(filter, worker, out->area, false, (unsigned char *)out->pixels,
                (size_t)out->stride * sizeof *out->pixels);
}
