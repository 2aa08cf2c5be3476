/* patch.h: the earlier picture of an entry, as its difference from the later one.
 *
 * A grid of blocks covers the earlier picture. It holds the old colour of each changed pixel, and
 * is clear elsewhere. The page erases the later picture through each block's mask, or through the
 * block if that has none, and then draws the block. */
#pragma once

#include "review/report/block_grid.h"

struct patch;

/* Borrows what the store and the comparison point to. */
struct patch *patch_new(struct block_store store, struct comparison comparison,
                        struct tile_lattice lattice);
void patch_free(struct patch *patch); /* accepts NULL */

/* A patch is filled in one of two ways: it observes the comparison, or it later reads the rows of
 * the changes again. */
struct run_observer patch_observer(struct patch *patch);
bool patch_read_changes(struct patch *patch, struct rect changes, struct error *err);

struct finished_patch {
    struct block_layout layout;
    struct block_counts counts;
    cluster_list clusters; /* The caller frees the items. */
};

struct finished_patch patch_finish(struct patch *patch, struct rect changes);
