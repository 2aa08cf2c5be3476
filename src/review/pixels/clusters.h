/* clusters.h: groups nearby changes on a coarse grid, whose memory is bounded whatever the size of
 * the picture. */
#pragma once

#include "geometry/geometry.h"

/* It starts zeroed, but for the picture's size. */
struct cluster_grid {
    struct position picture_size;
    struct position square, count; /* the pixels in a square, and the squares in the grid */
    struct rect *boxes;            /* of the changes in each square */
    int64_t searched;
};

void cluster_grid_add(struct cluster_grid *grid, struct rect area);
/* Removes one group of touching squares, and gives the box of its changes. When none is left, it
 * frees the grid and returns false. */
bool cluster_grid_take(struct cluster_grid *grid, struct rect *box);
