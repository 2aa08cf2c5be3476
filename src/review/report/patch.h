/* patch.h: the earlier picture of an entry, as its difference from the later one.
 *
 * A grid of small squares covers the earlier picture. A square that has changed refers to a block
 * in the report's sheets, which holds the old colour of each changed pixel and is clear elsewhere.
 * If any of those colours is not opaque, the block also has a mask, which is opaque at each changed
 * pixel. The page erases the later picture through the mask, and then draws the block. */
#pragma once

#include "review/report/sheets.h"

/* Where tiles lie in a picture. Blocks repeat most if they follow this. */
struct tile_lattice {
    struct position corner; /* of any one tile */
    struct position size;   /* 0 if tiles are not whole pixels */
};

struct patch;

/* Borrows the sheets, and what the comparison points to. */
struct patch *patch_new(struct sheets *sheets, struct comparison comparison,
                        struct tile_lattice lattice);
void patch_free(struct patch *patch); /* accepts NULL */

/* A patch is filled in one of two ways: it observes the comparison, or it later reads the rows of
 * the changes again. */
struct run_observer patch_observer(struct patch *patch);
bool patch_read_changes(struct patch *patch, struct rect changes, struct error *err);

/* Writes the member "patch" of the open object, and adds the groups of nearby changes to
 * `clusters`. It fails if any block could not be stored. */
bool patch_write(struct patch *patch, struct rect changes, struct json_writer *json,
                 cluster_list *clusters, struct error *err);
