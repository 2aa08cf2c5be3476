/* grid_map.h: the parts of a map that has no file of Tiled's behind it. All belong to `arena`. */
#pragma once

#include "base/error.h"
#include "load/grid/grid_options.h"

/* The layout that the options ask for, with no columns or rows yet. */
struct grid grid_map_layout(const struct grid_options *options);
struct layer *grid_map_layer(struct arena *arena, const char *name, const struct cells *cells);

/* Makes one tile for each colour, in order, in the shape of the grid's cells. The atlas is an
 * embedded PNG, whose size in tiles is palette_atlas_shape(). Returns NULL on failure. */
struct tileset *palette_tileset(struct arena *arena, const struct palette *palette,
                                const struct grid *grid, struct error *err);
struct position palette_atlas_shape(const struct palette *palette);
