/* grid_text.h: reads rows of whole numbers, as spreadsheets, programs and people write them. */
#pragma once

#include "files/byte_source.h"
#include "load/grid/grid_map.h"
#include "load/tree/document.h"

enum { GRID_TEXT_BATCH = 1024 };

struct grid_text {
    const struct grid_options *options;
    int64_t likely_columns; /* the length of a row, for an array that has no rows; may be 0 */
    const struct warning_sink *warnings;
    /* Receives the numbers in order, at most a batch at a time. `bracketed` never changes. */
    void (*take)(void *context, const int64_t *numbers, size_t count, bool bracketed);
    void *context;
};

/* Returns the columns and rows. Faults go to the document, which gets no tree. */
struct position grid_text_read(const struct grid_text *text, struct document *document,
                               struct byte_source *source);
