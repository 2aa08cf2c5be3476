/* animated_tiles.h: the animated tiles that a picture shows, and where. */
#pragma once

#include "scene/scene.h"

/* Tiles whose frames last equally long keep one rhythm. Each rhythm has a bit, which it shares
 * with others if there are many. */
typedef uint64_t rhythm_set;

struct actor {
    const struct tileset *tileset;
    const struct tile *tile;
    rhythm_set rhythm;
};

struct cast {
    LIST(struct actor) actors;
    struct position block_size, block_count;
    rhythm_set *blocks; /* row by row: the rhythms that can change each block of the output */
};

/* Holds for the scene at any time. The cast starts zeroed, and outlives the scene. */
void cast_find(struct cast *cast, const struct scene *scene);
void cast_free(struct cast *cast);
/* The rhythms of the tiles that look different at the two times. 0 means the same picture. */
rhythm_set cast_changes(const struct cast *cast, int64_t time, int64_t other_time);
