/* object_box.h: where an object lies, by the model alone. */
#pragma once

#include "map/grid.h"

/* Returns the smallest rectangle round the object, once `to_output` has moved it from its layer's
 * pixels. A point or a level line may give an empty one, which is still in its place. */
struct rect object_box(const struct grid *grid, const struct object *object,
                       struct affine to_output);
