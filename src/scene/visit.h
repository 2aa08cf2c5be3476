/* visit.h: what a scene shows in a part of the output, found without drawing it. */
#pragma once

#include "scene/scene.h"

struct sighting {
    const struct stamp_source *source;
    struct position cell; /* counts only in a tile layer */
    /* Holds every output pixel that the stamp can influence, in any frame of its animation. */
    struct rect box;
};

/* With only animated tiles, layers that have none cost nothing. */
enum sights { ALL_SIGHTS, ANIMATED_SIGHTS };

/* Calls `visit` for each stamp whose box touches `area`, in no set order and perhaps more than
 * once. That includes animated tiles that are blank at the moment, and no overlays. Any number of
 * threads may visit. */
void scene_visit(const struct scene *scene, struct rect area, enum sights sights,
                 void (*visit)(void *context, const struct sighting *sighting), void *context);
