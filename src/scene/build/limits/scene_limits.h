/* scene_limits.h: the limit on what a scene is built from. */
#pragma once

#include "scene/build/builder.h"

/* Fails if there are too many things to make stamps of. It needs no art. */
bool check_scene_limits(struct builder *builder);
