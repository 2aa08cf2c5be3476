/* visit.h: what a scene shows in a part of the output, found without drawing it. */
#pragma once

#include "scene/scene.h"

struct shown_stamp {
    const struct stamp_source *source;
    struct position cell; /* This counts only in a tile layer. */
    /* This holds every output pixel that the stamp can influence, in any frame of its animation. */
    struct rect box;
};

/* When only animated tiles are visited, layers that have none cost nothing. */
enum visit_scope { VISIT_ALL, VISIT_ANIMATED };

/* Calls `visit` for each stamp whose box touches `area`, in no set order and perhaps more than
 * once. That includes animated tiles that are blank at the moment, and no overlays. Any number of
 * threads may visit. */
void scene_visit(const struct scene *scene, struct rect area, enum visit_scope scope,
                 void (*visit)(void *context, const struct shown_stamp *shown), void *context);
