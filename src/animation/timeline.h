/* timeline.h: the animated tiles that a picture shows, where, and when they change. Times are in
 * ms. */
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
/* The groups whose tiles differ between the two times. With none, the picture is the same. */
timing_group_set animated_tiles_changes(const struct animated_tiles *animated, int64_t time,
                                        int64_t other_time);

enum {
    MAX_OWN_LOOP = 60000, /* A loop is cut after this long, unless the user gives its length. */
    MAX_ANIMATION_FRAMES = 100000,
};

/* A stretch of time in which no tile changes. It is drawn as the scene is at the time `end`. */
struct moment {
    int64_t end, duration;
};

typedef LIST(struct moment) moment_list;

/* Returns the time from `start` in which all the tiles go round a whole number of times, and those
 * that stop have done so, or 0 if none changes. It is exact only up to MAX_OWN_LOOP. */
int64_t timeline_loop_length(const struct animated_tiles *animated, int64_t start);
/* Cuts the time from `start` wherever a tile changes. Each cut, and the end, moves back to a whole
 * `step` from the start, so errors do not add up. Returns false if there are too many moments. */
bool timeline_cut(const struct animated_tiles *animated, int64_t start, int64_t length,
                  int64_t step, moment_list *moments);
/* Returns false. */
bool fail_with_too_many_frames(const struct world *world, struct error *err);
