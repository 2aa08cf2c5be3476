/* timeline.h: when a picture's animated tiles change. Times are in ms. */
#pragma once

#include "animation/animated_tiles.h"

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
