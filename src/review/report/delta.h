/* delta.h: the earlier picture of an entry, as its difference from the later one.
 *
 * A mosaic covers the earlier picture. It holds the old colour of each changed pixel, and is clear
 * elsewhere. The page erases the later picture through each swatch's mask, or through the swatch if
 * that has none, and then draws the swatch. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/report/mosaic.h"

struct delta;

/* Borrows the sheets, and what the comparison points to. */
struct delta *delta_new(struct sheets *sheets, struct comparison comparison,
                        struct tile_lattice lattice);
void delta_free(struct delta *delta); /* accepts NULL */

/* A delta is filled in one of two ways: it observes the comparison, or it later reads the rows
 * again. `changes` is the box round all the changed pixels. */
struct run_observer delta_observer(struct delta *delta);
bool delta_read_changes(struct delta *delta, struct rect changes, struct error *err);

/* Also appends the changed areas to `clusters`. */
struct mosaic delta_finish(struct delta *delta, struct rect changes, cluster_list *clusters);
