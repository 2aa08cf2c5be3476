/* delta.h: the earlier picture of an entry, as its difference from the later one.
 *
 * A mosaic covers the earlier picture. It holds the old colour of each changed pixel, and is clear
 * elsewhere. The page erases the later picture through each swatch's mask, or through the swatch if
 * that has none, and then draws the swatch. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/report/mosaic.h"

/* Borrows the sheets, the sides' rows and the tolerance. */
struct delta *delta_new(struct sheets *sheets, const struct entry_side sides[VERSION_COUNT],
                        const struct tolerance *tolerance);
void delta_free(struct delta *delta); /* accepts NULL */

/* A delta may observe the comparison, and then be finished. The changed areas are appended to
 * `clusters`, unless that is NULL. */
struct run_observer delta_observer(struct delta *delta);
struct mosaic delta_finish(struct delta *delta, cluster_list *clusters);
/* Or else this reads the box `changes` again, finishes the delta and frees it. */
bool delta_read(struct delta *delta, struct rect changes, struct mosaic *mosaic,
                cluster_list *clusters, struct error *err);
