#include "animation/timeline.h"

#include "base/intern_table.h"
#include "scene/visit.h"

#include <stdlib.h>

enum { MIN_ZONE_SHIFT = 4, MAX_ZONES = 1 << 21, TIMING_GROUP_BITS = 64 };

struct search {
    struct animated_tiles *animated;
    int zone_shift;
    struct intern_table tiles, timing_groups;
};

static timing_group_set timing_group_of(struct search *search, const struct tile *tile)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < tile->frame_count; i++)
        hash = hash_mix(hash, (uint64_t)tile->frames[i].duration);
    uint32_t number = intern_table_get(&search->timing_groups, hash);
    return (timing_group_set)1 << number % TIMING_GROUP_BITS;
}

static void note_shown_stamp(void *context, const struct shown_stamp *shown)
{
    struct search *search = context;
    struct animated_tiles *animated = search->animated;
    const struct tile *tile = shown->source->animated;
    uint32_t number = intern_table_get(&search->tiles, (uintptr_t)tile);
    if (number == animated->tiles.count) {
        timing_group_set group = timing_group_of(search, tile);
        LIST_APPEND(animated->tiles, (struct tracked_tile){shown->source->tileset, tile, group});
    }
    struct rect box = shown->box;
    int shift = search->zone_shift;
    for (int64_t y = box.top >> shift; y << shift < box.bottom; y++)
        for (int64_t x = box.left >> shift; x << shift < box.right; x++)
            animated->zones[y * animated->zone_count.x + x] |=
                animated->tiles.items[number].timing_group;
}

void animated_tiles_find(struct animated_tiles *animated, const struct scene *scene)
{
    if (!scene->animations.count)
        return;
    struct search search = {.animated = animated, .zone_shift = MIN_ZONE_SHIFT - 1};
    do {
        search.zone_shift++;
        int64_t side = INT64_C(1) << search.zone_shift;
        animated->zone_size = (struct position){side, side};
        animated->zone_count = (struct position){ceil_divide(scene->view.size.x, side),
                                                 ceil_divide(scene->view.size.y, side)};
    } while (animated->zone_count.x * animated->zone_count.y > MAX_ZONES);
    animated->zones = allocate((size_t)(animated->zone_count.x * animated->zone_count.y),
                               sizeof *animated->zones);
    scene_visit(scene, rect_at(0, 0, scene->view.size.x, scene->view.size.y), VISIT_ANIMATED,
                note_shown_stamp, &search);
    intern_table_free(&search.tiles);
    intern_table_free(&search.timing_groups);
}

void animated_tiles_free(struct animated_tiles *animated)
{
    free(animated->tiles.items);
    free(animated->zones);
}

timing_group_set animated_tiles_changes(const struct animated_tiles *animated, int64_t time,
                                        int64_t other_time)
{
    timing_group_set changes = 0;
    for (size_t i = 0; i < animated->tiles.count; i++) {
        struct tracked_tile tracked = animated->tiles.items[i];
        if (tileset_frame_at(tracked.tileset, tracked.tile->id, time) !=
            tileset_frame_at(tracked.tileset, tracked.tile->id, other_time))
            changes |= tracked.timing_group;
    }
    return changes;
}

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

int64_t timeline_loop_length(const struct animated_tiles *animated, int64_t start)
{
    int64_t common = 0; /* It is the least common multiple of the endless cycles. */
    int64_t last_stop = 0;
    for (size_t i = 0; i < animated->tiles.count && common <= MAX_OWN_LOOP; i++) {
        struct cycle cycle = cycle_of(animated->tiles.items[i].tile);
        if (cycle.changes && cycle.stops)
            last_stop = max64(last_stop, cycle.length - start);
        else if (cycle.changes)
            common = cycle.length * ratio_of(max64(common, 1), cycle.length).numerator;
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
    LIST_SORT(*moments, compare_moments);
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
