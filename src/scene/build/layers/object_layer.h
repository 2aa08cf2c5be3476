/* object_layer.h: the pass of an object layer, and where its tile objects and text go. */
#pragma once

#include "scene/build/builder.h"

bool add_object_layer(struct builder *builder, const struct layer_place *place);
/* Returns the object's box in the view, without the width of any line. */
struct rect object_view_box(struct builder *builder, const struct layer_place *place,
                            const struct object *object);
/* Returns the middle of what is drawn for the object, in the view. A point's is the point itself.
 */
struct point object_view_middle(struct builder *builder, const struct layer_place *place,
                                const struct object *object);
