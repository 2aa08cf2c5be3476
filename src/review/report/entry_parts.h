/* entry_parts.h: stores the files that the page loads for one entry. Any thread may do that. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/report/mosaic.h"

/* All the entries of a report share it. */
struct picture_store {
    struct report_folder *folder;
    struct sheets *sheets;
    struct encode_options encoding;
};

struct stored_picture {
    struct position size;
    struct part_name png; /* It is empty if the picture is kept as `mosaic`. */
    struct mosaic mosaic;
    struct part_name thumbnail; /* It is empty if the list can show the PNG itself. */
};

/* Stores the entry's one whole picture, and its thumbnail for the page's list. `stored` starts
 * zeroed. `delta` is the entry's, and may be all zero. */
bool entry_picture_add(const struct picture_store *store, struct entry_side side,
                       struct tile_lattice lattice, const struct mosaic *delta,
                       struct stored_picture *stored, struct error *err);
/* Stores the changed areas, and tables of the changes, which may be NULL. The tables are cut to a
 * length that a page can show. `name` stays empty if there is nothing to store. */
bool entry_details_add(struct report_folder *folder, const struct map_changes *changes,
                       cluster_list clusters, const struct places *places, struct part_name *name,
                       struct error *err);
