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

/* Reads the rows of the changes again, and writes the member "patch" of the open object. It also
 * adds the groups of nearby changes to `clusters`. */
bool patch_write(struct sheets *sheets, struct comparison comparison, struct rect changes,
                 struct tile_lattice lattice, struct json_writer *json, cluster_list *clusters,
                 struct error *err);
