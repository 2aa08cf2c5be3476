/* block_layout.h: which block lies in each square of a finished grid. It waits in the spool until
 * the report's blocks can be numbered. */
#pragma once

#include "review/report/sheets.h"

/* It is all zero for no grid. The two functions below then do nothing. */
struct block_layout {
    struct position origin; /* Neither coordinate is above 0. */
    struct position block_size;
    int64_t columns;
    /* Both hold int32_t. The squares are ids, row by row, where a negative number skips so many.
     * The masks are pairs of ids: a block, and one that is opaque wherever that is not 0. */
    struct spool_record squares, masks;
    size_t series; /* It is set when the layout is placed. */
};

struct block_store {
    struct sheets *sheets;
    struct spool *spool;
};

/* These are for when all the report's grids are finished. The first has the sheets number the
 * blocks. After that, any thread may write the layout, as a member of the open object. */
bool block_layout_place(struct block_store store, struct block_layout *layout, struct error *err);
bool block_layout_write(struct block_store store, const struct block_layout *layout,
                        struct json_writer *json, const char *key, struct error *err);
