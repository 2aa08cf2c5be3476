#include "animation/animated_tiles.h"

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
