/* animated_tiles.h: the animated tiles that a picture shows, and where. */
#pragma once

#include "scene/scene.h"

/* Tiles whose frames last equally long form a timing group. Each group has a bit, which it shares
 * with others if there are many. */
typedef uint64_t timing_group_set;

struct tracked_tile {
    const struct tileset *tileset;
    const struct tile *tile;
    timing_group_set timing_group;
};

struct animated_tiles {
    LIST(struct tracked_tile) tiles;
    struct position zone_size, zone_count;
    /* The output is cut into square zones. For each, row by row, these groups can change it. */
    timing_group_set *zones;
};

/* The result holds for the scene at any time. It starts zeroed, and outlives the scene. */
void animated_tiles_find(struct animated_tiles *animated, const struct scene *scene);
void animated_tiles_free(struct animated_tiles *animated);
/* Returns the groups whose tiles differ between the two times. With none, the picture is the same.
 */
timing_group_set animated_tiles_changes(const struct animated_tiles *animated, int64_t time,
                                        int64_t other_time);
