/* members.h: what a web map says of each map in a world. */
#pragma once

#include "scene/scene.h"

/* The member's path from the world's folder. It never tells where the project lies. */
const char *member_name(struct arena *arena, const struct world *world, size_t index);
/* All cells of a finite map, or the box round those that hold a tile in an infinite one. */
struct rect member_cells(const struct map *map);
/* Takes the map's own pixels to those of the output. */
struct affine member_to_output(const struct placed_map *member, const struct view *view);
