/* sheets.h: the swatches of a report. A swatch is a small rectangle of pixels, about one tile, and
 * a report's pictures are put together from them (see mosaic.h). Each distinct swatch is stored
 * once for the whole report, in a sheet: a PNG that is one column of swatches. Swatches of one size
 * form a series, and are numbered through it.
 *
 * Threads add swatches in an order that differs between runs. So a swatch first gets an id, and
 * waits in a spool. It gets its number at the end, when the entries are gone through in order. */
#pragma once

#include "files/json_writer.h"
#include "files/spool.h"
#include "review/report/report_folder.h"

struct sheets;

/* Borrows both. */
struct sheets *sheets_new(struct report_folder *folder, const struct encode_options *encoding);
void sheets_free(struct sheets *sheets);
/* Lists of the swatches' ids may wait in the same spool. */
struct spool *sheets_spool(const struct sheets *sheets);

struct swatch {
    struct position size;
    const uint32_t *colors; /* They lie row after row. */
    uint64_t hash;          /* It covers the size and the colours. */
};

struct swatch swatch_of(struct position size, const uint32_t *colors);

/* Returns the swatch's id. Any thread may call this. */
int32_t sheets_add_swatch(struct sheets *sheets, struct swatch swatch);

/* The rest are for when all swatches have been added. */

/* Gives a swatch the next number of its series, unless it has one. Only such swatches are stored.
 */
void sheets_assign_number(struct sheets *sheets, struct position swatch_size, int32_t id);
/* The swatch must have been given one. Any thread may ask. */
int32_t sheets_number_of(const struct sheets *sheets, int32_t id);
/* Stores the sheets, and lists the series in the open object. */
bool sheets_write(struct sheets *sheets, struct json_writer *json, struct error *err);
