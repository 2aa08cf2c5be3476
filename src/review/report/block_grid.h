/* block_grid.h: a picture, or some of its pixels, as a grid of small squares. Each square is empty
 * or refers to a block of the report's sheets. A grid belongs to one thread. */
#pragma once

#include "review/pixels/clusters.h"
#include "review/report/block_layout.h"

/* Where tiles lie in a picture. Blocks repeat most if the grid follows this. */
struct tile_lattice {
    struct position corner; /* Some tile starts here. */
    struct position size;   /* It is 0 if tiles are not whole pixels. */
};

struct block_grid;

/* A grid that is to be drawn over another picture has `changes`, which is given the areas that are
 * not 0. Its blocks get masks, unless their colours are all 0 or opaque. A grid that stands alone
 * has NULL. */
struct block_grid *block_grid_new(struct block_store store, struct position picture_size,
                                  struct tile_lattice lattice, struct cluster_grid *changes);
void block_grid_free(struct block_grid *grid); /* accepts NULL */

/* Returns the pixel at `left` in row `y`. The caller sets the colours from there up to `right`.
 * Rows must come from top to bottom. */
uint32_t *block_grid_open_run(struct block_grid *grid, int64_t y, int64_t left, int64_t right);

struct block_counts {
    int64_t squares, filled_squares, distinct_blocks;
};

/* No run may follow. */
struct block_layout block_grid_finish(struct block_grid *grid, struct block_counts *counts);
