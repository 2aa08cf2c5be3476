/* workload.h: the limit on the work of drawing. */
#pragma once

#include "scene/scene.h"

/* Fails, naming the input at `path`, if the settled scene is too much work to draw. */
bool check_workload(const struct scene *scene, const char *path, struct error *err);
