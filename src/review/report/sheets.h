/* sheets.h: the small blocks of pixels that a report's pictures are made of. Each distinct block is
 * stored once for the whole report, in a sheet: a PNG that is one column of blocks. Blocks of one
 * size form a series, and are numbered through it.
 *
 * Threads add blocks in an order that differs between runs. So a block first gets an id and waits
 * in a spool. It gets its number at the end, when the entries are gone through in order. */
#pragma once

#include "files/json_writer.h"
#include "files/spool.h"
#include "review/report/report_pictures.h"

struct sheets;

/* Borrows both. */
struct sheets *sheets_new(const struct picture_store *store, struct spool *spool);
void sheets_free(struct sheets *sheets);

struct block {
    struct position size;
    const uint32_t *colors; /* They lie row after row. */
    uint64_t key;           /* This is a hash of the size and the colours. */
};

struct block block_of(struct position size, const uint32_t *colors);

/* Returns the block's id. Any thread may call this. */
int32_t sheets_add_block(struct sheets *sheets, struct block block);

/* The rest are for when all blocks have been added. */

/* Returns the number of the series for blocks of this size. */
size_t sheets_find_series(struct sheets *sheets, struct position block_size);
/* Gives a block the next number of its series, unless it has one. No other block is stored. */
void sheets_place_block(struct sheets *sheets, size_t series, int32_t id);
/* The block must have been placed. Any thread may ask. */
int32_t sheets_block_number(const struct sheets *sheets, int32_t id);
/* Stores the sheets, and lists the series in the open object. */
bool sheets_write(struct sheets *sheets, struct json_writer *json, struct error *err);
