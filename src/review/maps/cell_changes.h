/* cell_changes.h: the cells that differ between two versions of a tile layer. The cost follows the
 * cells that the layers store, wherever those lie. */
#pragma once

#include "review/maps/tile_identity.h"

struct layer_versions {
    const struct tile_identities *identities;
    /* A version that lacks the layer has NULL. */
    const struct layer *layers[VERSION_COUNT];
    const struct map *maps[VERSION_COUNT];
};

/* Calls `visit` for each, row by row. */
void visit_changed_cells(const struct layer_versions *versions,
                         void (*visit)(void *context, struct position cell), void *context);
enum { FIRST_CELLS = 100 };

struct cell_tally {
    int64_t count;
    struct position first[FIRST_CELLS]; /* These come first, row by row. */
    struct rect box;
};

struct cell_tally tally_changed_cells(const struct layer_versions *versions);
/* What one version has in a cell, as tile_text() words it. Returns NULL for no tile. */
const char *cell_text(struct arena *arena, const struct layer_versions *versions,
                      enum version version, struct position cell);
