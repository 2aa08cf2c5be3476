/* entry_picture.h: stores the one whole picture of an entry, as a PNG or as a mosaic, and its
 * thumbnail for the page's list. */
#pragma once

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

/* Fills `stored`, which starts zeroed. `delta` is the entry's, and may be all zero. Any thread may
 * call this. */
bool entry_picture_add(const struct picture_store *store, struct entry_side side,
                       struct tile_lattice lattice, const struct mosaic *delta,
                       struct stored_picture *stored, struct error *err);
