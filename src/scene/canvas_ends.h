/* canvas_ends.h: what lies at the edges of a canvas, to tell a user why it is so large. */
#pragma once

#include "base/error.h"
#include "map/map.h"

enum canvas_axis { AXIS_X, AXIS_Y };

struct canvas_end {
    const struct map *map;     /* This is NULL until something is added. */
    const struct layer *layer; /* This is NULL if the end is that of a finite map's own cells. */
    struct position map_position;
    int64_t world_coordinate;
};

/* Both arrays are indexed by axis. The struct starts zeroed. */
struct canvas_ends {
    struct canvas_end first[2], last[2];
};

/* Notes that the layer covers `area`, which is in the map's pixels. Of things that reach equally
 * far, the first to be added is kept. */
void canvas_ends_add(struct canvas_ends *ends, enum canvas_axis axis,
                     const struct placed_map *placed, const struct layer *layer, struct rect area);
/* Starts `err` with the two ends of the longer axis, unless both are one finite map's own. */
void canvas_ends_explain(const struct canvas_ends *ends, struct error *err);
