/* clusters.h: groups nearby changes on a coarse grid, whose memory is bounded whatever the size of
 * the picture. */
#pragma once

#include "geometry/geometry.h"

/* It starts zeroed, but for `picture_size` and `max_squares_a_side`. */
struct cluster_grid {
    struct position picture_size;
    int64_t max_squares_a_side; /* Fewer squares cost less, and group changes from further apart. */
    struct position square, count; /* The grid has `count` squares of `square` pixels. */
    struct rect *boxes;            /* Each surrounds the changes in one square. */
    int64_t searched;              /* So many of the first squares are known to be empty. */
};

void cluster_grid_add(struct cluster_grid *grid, struct rect area);
/* Removes one group of touching squares, and gives the box of its changes. When none is left, it
 * frees the grid and returns false. */
bool cluster_grid_take(struct cluster_grid *grid, struct rect *box);
