/* shapes.h: shapes as Tiled's editor shows them: a shadow, a faint fill, and an outline. */
#pragma once

#include "scene/build/builder.h"

enum { PIN_TOP = 30 }; /* The pin that shows a point rises this many pixels above it. */

struct shape_style {
    const struct grid *grid;
    struct class_color paint;
    double opacity;
    bool casts_shadow;
};

/* Returns how the project paints the class of the object or of its tile. If it does not know the
 * class, the result is filled with `fallback`. */
struct class_color object_paint(const struct builder *builder, const struct object *object,
                                uint32_t fallback);
/* `placement` takes pixels round the object's origin, unturned, to the canvas. */
void add_shape(struct builder *builder, struct shape_style style, const struct object *object,
               struct affine placement, stamp_list *stamps);
