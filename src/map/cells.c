#include "map/cells.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_LENGTH = CELL_BLOCK_SIDE * CELL_BLOCK_SIDE, BATCH_LENGTH = 256, GROUP_LENGTH = 8 };

static const struct position block_size = {CELL_BLOCK_SIDE, CELL_BLOCK_SIDE};

static void release(void *data)
{
    struct cells *cells = data;
    intern_table_free(&cells->gids);
    packed_array_free(&cells->codes);
    free(cells->blocks.items);
}

struct cells *cells_new(struct arena *arena)
{
    struct cells *cells = ARENA_NEW(arena, struct cells);
    intern_table_add(&cells->gids, 0);
    arena_defer(arena, release, cells);
    return cells;
}

static uint32_t code_of(struct cells *cells, uint32_t gid)
{
    return intern_table_get(&cells->gids, gid & ~GID_FLAGS ? gid : 0);
}

static bool is_uniform_group(const uint32_t *gids)
{
    uint64_t pairs[GROUP_LENGTH / 2], differences = gids[0] ^ gids[1];
    memcpy(pairs, gids, sizeof pairs);
    for (size_t i = 1; i < COUNT_OF(pairs); i++)
        differences |= pairs[i] ^ pairs[0];
    return !differences;
}

/* Much of a layer is stretches of one gid, so a group of those is looked up only once. */
static void find_codes(struct cells *cells, const uint32_t *gids, size_t count, uint32_t *codes)
{
    size_t done = 0;
    for (; done + GROUP_LENGTH <= count; done += GROUP_LENGTH) {
        if (is_uniform_group(gids + done)) {
            uint32_t code = gids[done] ? code_of(cells, gids[done]) : 0;
            for (size_t i = 0; i < GROUP_LENGTH; i++)
                codes[done + i] = code;
        } else {
            for (size_t i = 0; i < GROUP_LENGTH; i++)
                codes[done + i] = code_of(cells, gids[done + i]);
        }
    }
    for (; done < count; done++)
        codes[done] = code_of(cells, gids[done]);
}

void cells_append(struct cells *cells, const uint32_t *gids, size_t count)
{
    uint32_t codes[BATCH_LENGTH];
    for (size_t done = 0; done < count; done += BATCH_LENGTH) {
        size_t part = count - done < BATCH_LENGTH ? count - done : BATCH_LENGTH;
        find_codes(cells, gids + done, part, codes);
        packed_array_append(&cells->codes, codes, part);
    }
}

void cells_arrange_densely(struct cells *cells, struct rect area)
{
    packed_array_seal(&cells->codes);
    cells->bounds = area;
}

static struct rect block_area(struct position block)
{
    return rect_magnified(rect_at(block.x, block.y, 1, 1), block_size);
}

static struct position block_of(int64_t x, int64_t y)
{
    return (struct position){floor_divide(x, CELL_BLOCK_SIDE), floor_divide(y, CELL_BLOCK_SIDE)};
}

static int compare_positions(struct position a, struct position b)
{
    return a.y != b.y ? COMPARE(a.y, b.y) : COMPARE(a.x, b.x);
}

/* The part of a chunk that lies in one block. */
struct fragment {
    struct position block;
    const struct chunk *chunk;
};

static int compare_fragments(const void *left, const void *right)
{
    const struct fragment *a = left, *b = right;
    int order = compare_positions(a->block, b->block);
    return order ? order : COMPARE(a->chunk, b->chunk);
}

static size_t offset_in(struct rect area, int64_t x, int64_t y)
{
    return (size_t)((y - area.top) * rect_width(area) + x - area.left);
}

static void copy_fragment(const struct packed_array *from, struct fragment fragment,
                          uint32_t *block_codes)
{
    struct rect block = block_area(fragment.block), chunk = fragment.chunk->area;
    struct rect part = rect_intersection(block, chunk);
    for (int64_t y = part.top; y < part.bottom; y++)
        packed_array_read(from, fragment.chunk->start + offset_in(chunk, part.left, y),
                          (size_t)rect_width(part), block_codes + offset_in(block, part.left, y));
}

static bool any_tile(const uint32_t *codes, size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= codes[i];
    return bits;
}

int64_t cells_room_for_chunk(struct rect area)
{
    return rect_is_empty(area) ? 0 : rect_area(rect_in_steps(area, block_size)) * BLOCK_LENGTH;
}

void cells_arrange_chunks(struct cells *cells, const struct chunk *chunks, size_t count)
{
    LIST(struct fragment) fragments = {0};
    for (size_t i = 0; i < count; i++) {
        struct rect blocks = rect_in_steps(chunks[i].area, block_size);
        for (int64_t y = blocks.top; y < blocks.bottom && !rect_is_empty(chunks[i].area); y++)
            for (int64_t x = blocks.left; x < blocks.right; x++)
                LIST_APPEND(fragments, (struct fragment){{x, y}, &chunks[i]});
    }
    LIST_SORT(fragments, compare_fragments);

    packed_array_seal(&cells->codes);
    struct packed_array appended = cells->codes;
    cells->codes = (struct packed_array){0};
    cells->sparse = true;
    for (size_t i = 0; i < fragments.count;) {
        struct position block = fragments.items[i].block;
        uint32_t codes[BLOCK_LENGTH] = {0};
        for (; i < fragments.count && !compare_positions(fragments.items[i].block, block); i++)
            copy_fragment(&appended, fragments.items[i], codes);
        if (any_tile(codes, BLOCK_LENGTH)) {
            packed_array_append(&cells->codes, codes, BLOCK_LENGTH);
            LIST_APPEND(cells->blocks, block);
            cells->bounds = rect_union(cells->bounds, block_area(block));
        }
    }
    packed_array_seal(&cells->codes);
    packed_array_free(&appended);
    free(fragments.items);
}

static size_t first_block_from(const struct cells *cells, struct position block)
{
    size_t low = 0, high = cells->blocks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_positions(cells->blocks.items[middle], block) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void cells_read_row(const struct cells *cells, int64_t x, int64_t y, size_t count, uint32_t *codes)
{
    if (!cells->sparse) {
        packed_array_read(&cells->codes, offset_in(cells->bounds, x, y), count, codes);
        return;
    }
    memset(codes, 0, count * sizeof *codes);
    for (size_t i = first_block_from(cells, block_of(x, y)); i < cells->blocks.count; i++) {
        struct rect block = block_area(cells->blocks.items[i]);
        struct rect part = rect_intersection(block, rect_at(x, y, (int64_t)count, 1));
        if (rect_is_empty(part))
            break;
        packed_array_read(&cells->codes, i * BLOCK_LENGTH + offset_in(block, part.left, y),
                          (size_t)rect_width(part), codes + (part.left - x));
    }
}

uint32_t cells_at(const struct cells *cells, int64_t x, int64_t y)
{
    if (!cells->sparse)
        return packed_array_at(&cells->codes, offset_in(cells->bounds, x, y));
    uint32_t code;
    cells_read_row(cells, x, y, 1, &code);
    return code;
}

size_t cells_offset(const struct cells *cells, int64_t x, int64_t y)
{
    if (!cells->sparse)
        return offset_in(cells->bounds, x, y);
    struct position block = block_of(x, y);
    return first_block_from(cells, block) * BLOCK_LENGTH + offset_in(block_area(block), x, y);
}

bool cells_may_occupy(const struct cells *cells, struct rect area)
{
    if (!rects_overlap(area, cells->bounds))
        return false;
    if (!cells->sparse)
        return true;
    struct rect blocks = rect_in_steps(area, block_size);
    for (int64_t y = blocks.top;;) {
        size_t i = first_block_from(cells, (struct position){blocks.left, y});
        if (i == cells->blocks.count || cells->blocks.items[i].y >= blocks.bottom)
            return false;
        struct position next = cells->blocks.items[i];
        if (next.y == y && next.x < blocks.right)
            return true;
        y = max64(y + 1, next.y);
    }
}

static struct position cell_at_offset(const struct cells *cells, size_t offset)
{
    struct rect area = cells->bounds;
    if (cells->sparse) {
        area = block_area(cells->blocks.items[offset / BLOCK_LENGTH]);
        offset %= BLOCK_LENGTH;
    }
    return (struct position){area.left + (int64_t)offset % rect_width(area),
                             area.top + (int64_t)offset / rect_width(area)};
}

struct rect cells_block_bounds(const struct cells *cells)
{
    if (cells->sparse)
        return cells->bounds;
    struct rect bounds = {0}, all = cells->bounds;
    for (int64_t y = all.top; y < all.bottom; y++) {
        for (int64_t x = all.left; x < all.right;) {
            struct rect block = block_area(block_of(x, y));
            size_t count = (size_t)(min64(block.right, all.right) - x);
            uint32_t codes[CELL_BLOCK_SIDE];
            cells_read_row(cells, x, y, count, codes);
            if (any_tile(codes, count))
                bounds = rect_union(bounds, block);
            x = block.right;
        }
    }
    return bounds;
}

static size_t read_batch(const struct cells *cells, size_t start, uint32_t codes[BATCH_LENGTH])
{
    size_t count = (size_t)min64(BATCH_LENGTH, (int64_t)(cells->codes.count - start));
    packed_array_read(&cells->codes, start, count, codes);
    return count;
}

bool cells_find(const struct cells *cells, uint32_t code, struct position *cell)
{
    uint32_t codes[BATCH_LENGTH];
    for (size_t start = 0; start < cells->codes.count; start += BATCH_LENGTH) {
        size_t count = read_batch(cells, start, codes);
        for (size_t i = 0; i < count; i++) {
            if (codes[i] == code) {
                *cell = cell_at_offset(cells, start + i);
                return true;
            }
        }
    }
    return false;
}

size_t *cells_count_uses(const struct cells *cells)
{
    size_t *uses = allocate(cells_code_count(cells), sizeof *uses);
    uint32_t codes[BATCH_LENGTH];
    for (size_t start = 0; start < cells->codes.count; start += BATCH_LENGTH) {
        size_t count = read_batch(cells, start, codes);
        for (size_t i = 0; i < count; i++)
            uses[codes[i]]++;
    }
    return uses;
}
