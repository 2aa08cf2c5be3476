/* pick.h: names what a picture shows at one pixel. */
#pragma once

#include "scene/scene.h"

struct pick {
    const struct stamp_source *source; /* This belongs to the scene, or is NULL for nothing. */
    struct position cell;              /* This counts only in a tile layer. */
};

/* Finds the topmost stamp that is not transparent under the centre of an output pixel. Overlays
 * and the background do not count. */
struct pick scene_pick(const struct scene *scene, struct position pixel);
