/* sheets.h: the small blocks of pixels that a report's patches are made of. Each distinct block is
 * stored once for the whole report, in a sheet: a PNG that is one column of blocks. Blocks of one
 * size form a series, and are numbered through it. Any number of threads may add blocks, so the
 * numbers depend on their timing. */
#pragma once

#include "files/json_writer.h"
#include "review/report/report_pictures.h"

struct sheets;

/* Borrows the store. */
struct sheets *sheets_new(const struct picture_store *store);
void sheets_free(struct sheets *sheets);

/* The number of the series for blocks of this size. */
size_t sheets_find_series(struct sheets *sheets, struct position block_size);

struct block {
    const uint32_t *colors; /* row after row */
    uint64_t key;           /* a hash of the colours */
};

bool sheets_add_block(struct sheets *sheets, size_t series_index, struct block block,
                      int64_t *number, struct error *err);
/* Stores the sheets that are not yet full, and lists all the series in the open object. It fails if
 * any sheet could not be stored. */
bool sheets_finish(struct sheets *sheets, struct json_writer *json, struct error *err);
