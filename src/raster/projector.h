/* projector.h: the isometric view of a flat picture. Sampling the finished picture, rather than
 * each tile, is what leaves no seams. A projector belongs to one thread. */
#pragma once

#include "raster/kernels.h"
#include "scene/scene.h"

struct projector;

/* The scene must be projected. The caller releases the projector with free(). */
struct projector *projector_new(const struct scene *scene, const struct kernels *kernels);
/* Returns the part of the flat picture that shows in `area`. */
struct rect projector_footprint(const struct projector *projector, struct rect area);
/* Draws the view over `patch`, asking `draw_flat` for the patches that it needs. */
void projector_draw(struct projector *projector, void (*draw_flat)(void *, const struct surface *),
                    void *context, const struct surface *patch);
