/* mosaic.h: a picture, or some of its pixels, as a grid of small squares. Each square is empty or
 * refers to a swatch: a rectangle of pixels, about one tile. Each distinct swatch is stored once
 * for the whole report, in a sheet: a PNG that is one column of swatches. Swatches of one size form
 * a series, and are numbered through it.
 *
 * Threads add swatches in an order that differs between runs. So a swatch first gets an id, and
 * waits in a spool. It gets its number at the end, when the entries are gone through in order. */
#pragma once

#include "files/json_writer.h"
#include "files/spool.h"
#include "review/report/places.h"
#include "review/report/report_folder.h"

/* All the mosaics of a report share them. They last as long as `arena`. */
struct sheets *sheets_new(struct arena *arena, struct report_folder *folder,
                          const struct encode_options *encoding, const char *spool_folder);

/* It is all zero for no mosaic. */
struct mosaic {
    struct position origin; /* The first square starts here. Neither coordinate is above 0. */
    struct position swatch_size;
    int64_t columns;
    int64_t square_count, filled_squares, distinct_swatches;
    /* These are int32_t, and wait in the sheets' spool. First come the squares: ids of swatches,
     * row by row, where a negative number skips so many. The masks follow, as pairs of ids: a
     * swatch, and one that is opaque wherever that is not 0. */
    struct spool_record ids;
    size_t first_mask; /* It is an index into the ids. */
};

/* It belongs to one thread. */
struct mosaic_builder;

/* An overlay is drawn over another picture, so its swatches that are translucent get masks. */
struct mosaic_builder *mosaic_builder_new(struct sheets *sheets, struct position picture_size,
                                          struct tile_lattice lattice, bool is_overlay);
void mosaic_builder_free(struct mosaic_builder *builder);
/* Returns the pixel at `left` in row `y`. The caller sets the colours from there up to `right`.
 * Rows must come from top to bottom. */
uint32_t *mosaic_open_run(struct mosaic_builder *builder, int64_t y, int64_t left, int64_t right);
/* No run may follow. */
struct mosaic mosaic_finish(struct mosaic_builder *builder);

/* These are for when all the report's mosaics are finished, and do nothing for no mosaic. The first
 * has the sheets number its swatches. After that, any thread may add it to an open object. */
bool mosaic_assign_numbers(struct sheets *sheets, const struct mosaic *mosaic, struct error *err);
bool mosaic_write(const struct sheets *sheets, const struct mosaic *mosaic,
                  struct json_writer *json, const char *key, struct error *err);
/* Stores the swatches that have numbers, and lists the series in the open object. */
bool sheets_write(struct sheets *sheets, struct json_writer *json, struct error *err);
