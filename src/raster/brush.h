/* brush.h: draws one stamp on a patch. A pixel's value depends only on where it lies relative to
 * the stamp, never on where the patch ends. A brush belongs to one thread. */
#pragma once

#include "raster/kernels.h"
#include "raster/surface.h"
#include "scene/scene.h"

struct brush;

/* Makes a brush for the scene's stamps. The caller releases it with free(). */
struct brush *brush_new(const struct scene *scene, const struct kernels *kernels);

/* Draws whatever of the stamp, moved by `shift`, falls on `patch`. */
void brush_draw(struct brush *brush, const struct stamp *stamp, struct position shift,
                struct position zoom, const struct surface *patch);
