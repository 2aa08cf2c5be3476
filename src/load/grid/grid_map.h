/* grid_map.h: the parts of a map that has no file of Tiled's behind it. All belong to `arena`. */
#pragma once

#include "base/error.h"
#include "map/map.h"

struct palette_entry {
    int64_t id;
    uint32_t color;
};

/* A colour for each tile id. No id comes twice. */
struct palette {
    struct palette_entry *items;
    size_t count, capacity;
};

/* What makes a map of a bare grid of tile numbers. All zero is the default. */
struct grid_options {
    const char *atlas;
    struct position atlas_tile;
    int64_t atlas_margin, atlas_spacing;
    struct palette palette;
    struct position cell;
    enum orientation orientation;
    int64_t columns;
    bool has_skip; /* The user said what to skip, so every other number is a tile. */
    int64_t skipped_lines, skipped_columns;
    bool has_first_id;
    int64_t first_id;
    LIST(const char *) added_layers;
};

/* The layout that the options ask for, with no columns or rows yet. */
struct grid grid_map_layout(const struct grid_options *options);
struct layer *grid_map_layer(struct arena *arena, const char *name, const struct cells *cells);

/* Makes one tile for each colour, in order, in the shape of the grid's cells. The atlas is an
 * embedded PNG, whose size in tiles is palette_atlas_shape(). Returns NULL on failure. */
struct tileset *palette_tileset(struct arena *arena, const struct palette *palette,
                                const struct grid *grid, struct error *err);
struct position palette_atlas_shape(const struct palette *palette);
