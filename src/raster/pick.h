/* pick.h: names what a picture shows at one pixel. */
#pragma once

#include "scene/scene.h"

struct pick {
    const struct stamp_source *source; /* NULL if there is nothing; it belongs to the scene */
    struct position cell;              /* counts only in a tile layer */
};

/* The topmost thing that is not transparent under the centre of an output pixel. Overlays and the
 * background are not things. */
struct pick scene_pick(const struct scene *scene, struct position pixel);
