#include "animation/timeline.h"

#include "base/intern_table.h"

#include <stdlib.h>

/* A loop shows its last picture for this long, if that would stay for ever. */
enum { FINAL_PAUSE = 1000 };

/* One run through a tile's frames. */
struct cycle {
    size_t frame_count; /* It counts those before the first that never ends. */
    int64_t length;
    bool stops;   /* It has a frame that never ends. */
    bool changes; /* Its frames show more than one tile. */
};

static bool changes_after(const struct tile *tile, size_t frame)
{
    return tile->frames[frame].tile_id != tile->frames[(frame + 1) % tile->frame_count].tile_id;
}

static struct cycle cycle_of(const struct tile *tile)
{
    struct cycle cycle = {0};
    for (size_t i = 0; i < tile->frame_count && tile->frames[i].duration > 0; i++) {
        cycle.frame_count++;
        cycle.length += tile->frames[i].duration;
        cycle.changes |= changes_after(tile, i);
    }
    cycle.stops = cycle.frame_count < tile->frame_count;
    return cycle;
}

static int64_t least_common_multiple(int64_t a, int64_t b)
{
    return b * ratio_of(a, b).numerator;
}

int64_t timeline_loop_length(const struct animated_tiles *animated, int64_t start)
{
    int64_t common = 0, last_stop = 0;
    for (size_t i = 0; i < animated->tiles.count && common <= MAX_OWN_LOOP; i++) {
        struct cycle cycle = cycle_of(animated->tiles.items[i].tile);
        if (cycle.changes && cycle.stops)
            last_stop = max64(last_stop, cycle.length - start);
        else if (cycle.changes)
            common = least_common_multiple(max64(common, 1), cycle.length);
    }
    if (common)
        return (last_stop / common + 1) * common;
    return last_stop ? last_stop + FINAL_PAUSE : 0;
}

/* `cuts` holds the times at which a tile changes, counted from `start`. */
struct cutter {
    int64_t start, length, step;
    struct intern_table cuts;
};

static void cut_for_tile(struct cutter *cutter, const struct tile *tile)
{
    struct cycle cycle = cycle_of(tile);
    if (!cycle.changes)
        return;
    int64_t time = -(cycle.stops ? cutter->start : cutter->start % cycle.length);
    do {
        for (size_t i = 0; i < cycle.frame_count; i++) {
            time += tile->frames[i].duration;
            if (time >= cutter->step && time < cutter->length && changes_after(tile, i))
                intern_table_get(&cutter->cuts, (uint64_t)(time - time % cutter->step));
        }
    } while (!cycle.stops && time < cutter->length &&
             cutter->cuts.keys.count <= MAX_ANIMATION_FRAMES);
}

static int compare_moments(const void *left, const void *right)
{
    const struct moment *a = left, *b = right;
    return COMPARE(a->end, b->end);
}

bool timeline_cut(const struct animated_tiles *animated, int64_t start, int64_t length,
                  int64_t step, moment_list *moments)
{
    struct cutter cutter = {
        .start = start, .length = max64(length - length % step, step), .step = step};
    intern_table_add(&cutter.cuts, (uint64_t)cutter.length);
    for (size_t i = 0; i < animated->tiles.count; i++)
        cut_for_tile(&cutter, animated->tiles.items[i].tile);
    for (size_t i = 0; i < cutter.cuts.keys.count; i++)
        LIST_APPEND(*moments, (struct moment){.end = start + (int64_t)cutter.cuts.keys.items[i]});
    intern_table_free(&cutter.cuts);
    qsort(moments->items, moments->count, sizeof *moments->items, compare_moments);
    for (size_t i = 0; i < moments->count; i++)
        moments->items[i].duration =
            moments->items[i].end - (i ? moments->items[i - 1].end : start);
    return moments->count <= MAX_ANIMATION_FRAMES;
}

bool fail_with_too_many_frames(const struct world *world, struct error *err)
{
    return FAIL_AS(err, ERROR_TOO_MANY_FRAMES,
                   "%s: the animation would pass the limit of %d frames", world->path,
                   MAX_ANIMATION_FRAMES);
}
