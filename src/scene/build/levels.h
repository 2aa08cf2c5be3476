/* levels.h: the level that depth sorting gives to what is drawn. Tiled does not save a property
 * that equals its class's default, so the project's classes count too. */
#pragma once

#include "map/map.h"

/* Finds the level of an object, a tile or a layer alone. Any of the three may be NULL. If the value
 * that decides cannot be read, the result says so and holds the next one in line. */
struct z_level level_find(const struct project_classes *classes, const struct layer *layer,
                          const struct object *object, const struct tile *tile);
