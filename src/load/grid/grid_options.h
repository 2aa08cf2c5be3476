/* grid_options.h: what makes a map of a bare grid of tile numbers. All zero is the default. */
#pragma once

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
