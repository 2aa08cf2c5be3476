/* delta.h: the earlier picture of an entry, as its difference from the later one.
 *
 * A grid of blocks covers the earlier picture. It holds the old colour of each changed pixel, and
 * is clear elsewhere. The page erases the later picture through each block's mask, or through the
 * block if that has none, and then draws the block. */
#pragma once

#include "review/report/block_grid.h"

struct delta;

/* Borrows what the store and the comparison point to. */
struct delta *delta_new(struct block_store store, struct comparison comparison,
                        struct tile_lattice lattice);
void delta_free(struct delta *delta); /* accepts NULL */

/* A delta is filled in one of two ways: it observes the comparison, or it later reads the rows of
 * the changes again. */
struct run_observer delta_observer(struct delta *delta);
bool delta_read_changes(struct delta *delta, struct rect changes, struct error *err);

struct finished_delta {
    struct block_layout layout;
    struct block_counts counts;
    cluster_list clusters; /* The caller frees the items. */
};

struct finished_delta delta_finish(struct delta *delta, struct rect changes);
