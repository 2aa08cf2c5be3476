/* painter.h: the one drawing function. It fills any rectangle of a scene, and gives the same
 * pixels however the picture is cut. Each thread needs a painter of its own. */
#pragma once

#include "raster/kernels.h"
#include "raster/resample.h"
#include "scene/scene.h"

/* Passes whose numbers are 64 apart share a bit, so a set may hold more than were put in. */
typedef uint64_t pass_set;
#define ALL_PASSES UINT64_MAX

static inline pass_set pass_set_of(size_t pass)
{
    return (pass_set)1 << pass % 64;
}

struct painter;

struct painter *painter_new(const struct scene *scene, const struct kernels *kernels);
void painter_free(struct painter *painter); /* accepts NULL */

/* Saves time by promising that no other passes show in what is drawn from now on. */
void painter_expect(struct painter *painter, pass_set passes);
/* `out` is in output pixels. Outside the scene's size it gets what a wider frame would show. */
void painter_draw(struct painter *painter, const struct surface *out);
/* Draws as painter_draw() does, but leaves out the final filter, so `out` is in working pixels. */
void painter_composite(struct painter *painter, const struct surface *out);
/* Returns true only if all of `area`, in output pixels, is background. It is quick, however large
 * that is. */
bool painter_is_blank(struct painter *painter, struct rect area);

/* Describes the final filter, which takes working pixels to the output. */
void scene_output_axes(const struct scene *scene, struct resample_axis *x, struct resample_axis *y);
/* Returns whether the final filter only repeats or drops pixels, and so makes no new colours. */
bool scene_keeps_colors(const struct scene *scene);
