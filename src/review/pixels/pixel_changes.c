#include "review/pixels/pixel_changes.h"

#include "base/color.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_SQUARE_SIDE = 8 };
enum { SKIPPED_AT_ONCE = 256, PIXELS_IN_GROUP = 16, CLUSTER_SQUARES = 256, ROWS_PER_PROGRESS = 64 };

struct position comparison_size(struct comparison comparison)
{
    struct position a = row_source_size(comparison.before), b = row_source_size(comparison.after);
    return (struct position){max64(a.x, b.x), max64(a.y, b.y)};
}

bool comparison_read_rows(struct comparison comparison, int64_t y, struct row_pair *rows,
                          struct error *err)
{
    *rows = (struct row_pair){.tolerance = comparison.tolerance, .y = y};
    if (!row_source_read_row(comparison.before, y, &rows->before, err))
        return false;
    return row_source_read_row(comparison.after, y, &rows->after, err);
}

/* Steps are worked out in bytes, so that the compiler can take many at once. */
static inline uint8_t larger(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static inline uint8_t smaller(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t step_in_channel(uint32_t a, uint32_t b, int channel)
{
    uint8_t first = (uint8_t)channel_of(a, channel), second = (uint8_t)channel_of(b, channel);
    return (uint8_t)(larger(first, second) - smaller(first, second));
}

/* A transparent pixel has no colour, so only its alpha counts. */
static inline uint8_t step_between(uint32_t a, uint32_t b)
{
    uint8_t color_step = 0;
    for (int channel = 0; channel < 3; channel++)
        color_step = larger(color_step, step_in_channel(a, b, channel));
    bool has_colors = smaller((uint8_t)alpha_of(a), (uint8_t)alpha_of(b));
    return larger(has_colors ? color_step : 0, step_in_channel(a, b, 3));
}

/* Whether step_between() is above 0, at less cost. */
static inline bool differ_at_all(uint32_t a, uint32_t b)
{
    uint32_t differing_bits = alpha_of(a | b) ? a ^ b : 0;
    return differing_bits != 0;
}

static bool is_ignored(const struct row_pair *rows, int64_t x)
{
    for (size_t i = 0; i < rows->tolerance->ignored.count; i++)
        if (rect_contains(rows->tolerance->ignored.items[i], rect_at(x, rows->y, 1, 1)))
            return true;
    return false;
}

/* The first place from `x` on where the bits differ, or `end`. */
static int64_t skip_identical(const uint32_t *a, const uint32_t *b, int64_t x, int64_t end)
{
    while (x < end && a[x] == b[x]) {
        int64_t count = min64(end - x, SKIPPED_AT_ONCE);
        if (memcmp(a + x, b + x, (size_t)count * sizeof *a) != 0)
            break;
        x += count;
    }
    while (x < end && a[x] == b[x])
        x++;
    return x;
}

/* The first place from `x` on where the pixels look the same, or `end`. */
static int64_t skip_different(const uint32_t *a, const uint32_t *b, int64_t x, int64_t end)
{
    for (; x + PIXELS_IN_GROUP <= end; x += PIXELS_IN_GROUP) {
        uint32_t same = 0;
#pragma GCC unroll 1
        for (int64_t i = 0; i < PIXELS_IN_GROUP; i++)
            same |= differ_at_all(a[x + i], b[x + i]) ? 0 : UINT32_MAX;
        if (same)
            break;
    }
    while (x < end && differ_at_all(a[x], b[x]))
        x++;
    return x;
}

/* The pixels before `shared` are in both rows. */
static bool is_changed(const struct row_pair *rows, int64_t shared, int64_t x)
{
    if (is_ignored(rows, x))
        return false;
    if (x >= shared)
        return true;
    return step_between(rows->before.colors[x], rows->after.colors[x]) > rows->tolerance->levels;
}

static int64_t find_run_end(const struct row_pair *rows, int64_t shared, int64_t x, int64_t end)
{
    if (!rows->tolerance->levels && !rows->tolerance->ignored.count) {
        x = skip_different(rows->before.colors, rows->after.colors, x, shared);
        return x < shared ? x : end;
    }
    while (x < end && is_changed(rows, shared, x))
        x++;
    return x;
}

bool row_pair_next_run(const struct row_pair *rows, int64_t end, struct changed_run *run)
{
    end = min64(end, max64(rows->before.width, rows->after.width));
    int64_t shared = min64(end, min64(rows->before.width, rows->after.width));
    for (int64_t x = run->right; x < end; x++) {
        x = skip_identical(rows->before.colors, rows->after.colors, x, shared);
        *run = (struct changed_run){x, find_run_end(rows, shared, x, end)};
        if (run->right > x)
            return true;
    }
    return false;
}

/* No step between these pixels is above this, which is far quicker to find. */
static uint8_t largest_step_of_bytes(const uint32_t *before, const uint32_t *after, int64_t count)
{
    const uint8_t *a = (const uint8_t *)before, *b = (const uint8_t *)after;
    uint8_t largest = 0;
    for (size_t i = 0; i < (size_t)count * sizeof *before; i++)
        largest = larger(largest, (uint8_t)(larger(a[i], b[i]) - smaller(a[i], b[i])));
    return largest;
}

/* Returns the largest step in the run, or `largest` if that is more. */
static uint8_t raise_largest_step(uint8_t largest, const struct row_pair *rows,
                                  struct changed_run run)
{
    int64_t end = min64(run.right, min64(rows->before.width, rows->after.width));
    if (largest == UINT8_MAX || end <= run.left)
        return largest;
    const uint32_t *before = rows->before.colors + run.left, *after = rows->after.colors + run.left;
    if (largest_step_of_bytes(before, after, end - run.left) <= largest)
        return largest;
    for (int64_t x = 0; x < end - run.left; x++)
        largest = larger(largest, step_between(before[x], after[x]));
    return largest;
}

static struct rect *box_at(const struct cluster_grid *grid, int64_t x, int64_t y)
{
    return &grid->boxes[y * grid->count.x + x];
}

void cluster_grid_add(struct cluster_grid *grid, struct rect area)
{
    if (!grid->boxes) {
        struct position size = grid->picture_size;
        grid->square.x = max64(ceil_divide(size.x, grid->max_squares_a_side), MIN_SQUARE_SIDE);
        grid->square.y = max64(ceil_divide(size.y, grid->max_squares_a_side), MIN_SQUARE_SIDE);
        grid->count.x = ceil_divide(size.x, grid->square.x);
        grid->count.y = ceil_divide(size.y, grid->square.y);
        grid->boxes = allocate((size_t)(grid->count.x * grid->count.y), sizeof *grid->boxes);
    }
    struct rect squares = rect_in_steps(area, grid->square);
    for (int64_t y = squares.top; y < squares.bottom; y++) {
        for (int64_t x = squares.left; x < squares.right; x++) {
            struct rect part =
                rect_intersection(area, rect_magnified(rect_at(x, y, 1, 1), grid->square));
            *box_at(grid, x, y) = rect_union(*box_at(grid, x, y), part);
        }
    }
}

static struct rect take_group(struct cluster_grid *grid, struct position first)
{
    struct rect group = {0}, all = rect_at(0, 0, grid->count.x, grid->count.y);
    LIST(struct position) waiting = {0};
    LIST_APPEND(waiting, first);
    while (waiting.count) {
        struct position square = waiting.items[--waiting.count];
        struct rect near = rect_intersection(rect_at(square.x - 1, square.y - 1, 3, 3), all);
        for (int64_t y = near.top; y < near.bottom; y++) {
            for (int64_t x = near.left; x < near.right; x++) {
                if (rect_is_empty(*box_at(grid, x, y)))
                    continue;
                group = rect_union(group, *box_at(grid, x, y));
                *box_at(grid, x, y) = (struct rect){0};
                LIST_APPEND(waiting, (struct position){x, y});
            }
        }
    }
    free(waiting.items);
    return group;
}

void cluster_grid_finish(struct cluster_grid *grid, cluster_list *clusters)
{
    for (int64_t i = 0; clusters && i < grid->count.x * grid->count.y; i++)
        if (!rect_is_empty(grid->boxes[i]))
            LIST_APPEND(*clusters,
                        take_group(grid, (struct position){i % grid->count.x, i / grid->count.x}));
    free(grid->boxes);
    *grid = (struct cluster_grid){0};
}

bool pixel_changes_find(struct comparison comparison, struct comparison_extras extras,
                        struct pixel_changes *changes, struct error *err)
{
    cluster_list *clusters = extras.clusters;
    if (clusters)
        clusters->count = 0;
    struct position before = row_source_size(comparison.before);
    struct position after = row_source_size(comparison.after);
    struct position size = comparison_size(comparison);
    *changes = (struct pixel_changes){.size_before = before, .size_after = after};
    changes->resized = before.x != after.x || before.y != after.y;
    struct cluster_grid grid = {.picture_size = size, .max_squares_a_side = CLUSTER_SQUARES};
    bool sound = true;
    for (int64_t y = 0; sound && y < size.y; y++) {
        struct row_pair rows;
        sound = comparison_read_rows(comparison, y, &rows, err);
        struct changed_run run = {0};
        while (sound && row_pair_next_run(&rows, size.x, &run)) {
            struct rect area = {run.left, y, run.right, y + 1};
            changes->count += rect_width(area);
            changes->box = rect_union(changes->box, area);
            changes->largest_step = raise_largest_step((uint8_t)changes->largest_step, &rows, run);
            if (clusters)
                cluster_grid_add(&grid, area);
            if (extras.observer.note)
                extras.observer.note(extras.observer.context, &rows, run);
        }
        if (y % ROWS_PER_PROGRESS == 0)
            progress_note(extras.progress, (double)y / (double)size.y);
    }
    changes->differ = changes->resized || changes->count > comparison.tolerance->pixels;
    cluster_grid_finish(&grid, clusters);
    return sound;
}

char *pixel_changes_describe(struct arena *arena, const struct pixel_changes *changes)
{
    if (changes->plays_differ)
        return arena_string(arena, "the animations agree, but one stops before the other");
    if (changes->subject == CHANGES_IN_PALETTE)
        return arena_string(arena, "the colours match, but the palettes differ");
    char *text = arena_format(arena, "%" PRId64 " %s", changes->count,
                              changes->count == 1 ? "pixel differs" : "pixels differ");
    if (changes->subject == CHANGES_IN_INDEXES)
        text = arena_format(arena, "%s only in index", text);
    if (changes->largest_step)
        text = arena_format(arena, "%s by up to %" PRId64 " level%s", text, changes->largest_step,
                            changes->largest_step == 1 ? "" : "s");
    if (changes->count)
        text = arena_format(arena, "%s, within %" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64, text,
                            changes->box.left, changes->box.top, rect_width(changes->box),
                            rect_height(changes->box));
    if (changes->is_timed)
        text = arena_format(arena, "at %" PRId64 " ms, %s", changes->time, text);
    if (changes->resized)
        text = arena_format(
            arena, "the size changed from %" PRId64 "x%" PRId64 " to %" PRId64 "x%" PRId64 "; %s",
            changes->size_before.x, changes->size_before.y, changes->size_after.x,
            changes->size_after.y, text);
    return text;
}

void pixel_changes_write_json(const struct pixel_changes *changes, struct json_writer *json)
{
    struct rect box = changes->box;
    json_integer(json, "pixels", changes->count);
    if (changes->count)
        json_box(json, "box", box);
    else
        json_null(json, "box");
    json_position(json, "size_before", changes->size_before);
    json_position(json, "size_after", changes->size_after);
    if (changes->is_timed)
        json_integer(json, "time", changes->time);
    if (changes->subject != CHANGES_IN_COLORS)
        json_string(json, "differs_in",
                    changes->subject == CHANGES_IN_INDEXES ? "indices" : "palette");
}
