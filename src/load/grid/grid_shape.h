/* grid_shape.h: cuts a grid's numbers into rows, and refuses those that may not all be tiles. */
#pragma once

#include "load/grid/grid_options.h"
#include "load/tree/document.h"

/* One way of cutting the numbers into rows. */
struct grid_rows {
    int64_t count, width; /* The first row sets the width. */
    int64_t start;        /* This many numbers come before the current row. */
    /* This is the first row of another width. Its number is 0 if all rows are alike. */
    struct {
        int64_t number, width;
        int line;
    } ragged;
};

enum { MAX_TITLE = 4096 };

/* What was seen of a grid's text. It starts zeroed. */
struct grid_shape {
    int64_t count; /* It counts the numbers. */
    int depth;     /* They lie in this many brackets. */
    int first_line, last_line;
    char separator; /* It is 0 until one is seen. */
    struct grid_rows by_line, by_bracket;

    int64_t first_numbers[2];
    /* How many of the first numbers count up, and how many of those that start the lines. */
    int64_t rising_count, rising_line_count;
    size_t digit_count;        /* Every number has this many plain digits, or else it is 0. */
    char title[MAX_TITLE + 1]; /* It is the last line of words above the numbers. */
    int title_line;
};

static inline void grid_shape_add(struct grid_shape *shape, int64_t number, size_t digit_count,
                                  int line)
{
    if (shape->count < 2)
        shape->first_numbers[shape->count] = number;
    if (!shape->count) {
        shape->first_line = line;
        shape->digit_count = digit_count;
    } else if (digit_count != shape->digit_count) {
        shape->digit_count = 0;
    }
    int64_t rise = number - shape->first_numbers[0], row = shape->by_line.count;
    if (shape->rising_count == shape->count && rise == shape->count)
        shape->rising_count++;
    if (shape->count == shape->by_line.start && shape->rising_line_count == row && rise == row)
        shape->rising_line_count++;
    shape->last_line = line;
    shape->count++;
}

/* Does nothing if the row has no numbers. */
void grid_shape_end_row(const struct grid_shape *shape, struct grid_rows *rows);
/* The length of a row, unless the document fails. `likely_columns` serves for an array that has no
 * rows, and may be 0. */
int64_t grid_shape_columns(const struct grid_shape *shape, const struct grid_options *options,
                           int64_t likely_columns, struct document *document);
