/* settle.h: the last step, which gives each pass its zoom and makes it read-only. */
#pragma once

#include "scene/build/builder.h"

/* Fills in the scene, whose arena must be the builder's. */
void settle_scene(struct builder *builder, struct scene *scene);
