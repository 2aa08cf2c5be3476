#include "load/grid/grid_shape.h"

#include "base/names.h"

#include <inttypes.h>
#include <string.h>

void grid_shape_end_row(const struct grid_shape *shape, struct grid_rows *rows)
{
    int64_t width = shape->count - rows->start;
    if (!width)
        return;
    rows->start = shape->count;
    if (!rows->count)
        rows->width = width;
    rows->count++;
    if (width != rows->width && !rows->ragged.number) {
        rows->ragged.number = rows->count;
        rows->ragged.width = width;
        rows->ragged.line = shape->last_line;
    }
}

static int64_t find_columns(const struct grid_shape *shape, int64_t columns, int64_t likely_columns,
                            struct document *document)
{
    bool nested = shape->depth > 1 || shape->by_bracket.count > 1;
    const struct grid_rows *rows = nested ? &shape->by_bracket : &shape->by_line;
    /* An array on one line, or with one number on each, says nothing about its rows. */
    bool shapeless = !nested && shape->depth && shape->count > 1 &&
                     (rows->count == 1 || rows->count == shape->count);
    if (shapeless && !columns)
        columns = likely_columns;

    if (columns && !nested) {
        if (shape->count % columns)
            document_fail(document, 0,
                          "%" PRId64 " numbers do not fill rows of %" PRId64 ": row %" PRId64
                          " has only %" PRId64,
                          shape->count, columns, shape->count / columns + 1,
                          shape->count % columns);
        return columns;
    }
    if (shapeless)
        document_fail_as(document, ERROR_GRID_WITHOUT_ROWS, 0,
                         "this is a flat list of %" PRId64 " numbers", shape->count);
    else if (rows->ragged.number)
        document_fail_as(document, nested ? ERROR_OTHER : ERROR_GRID_RAGGED, rows->ragged.line,
                         "row %" PRId64 " has %" PRId64 " number%s, but row 1 has %" PRId64,
                         rows->ragged.number, rows->ragged.width,
                         rows->ragged.width == 1 ? "" : "s", rows->width);
    else if (columns && columns != rows->width)
        document_fail(document, 0, "the rows have %" PRId64 " numbers, but %s is %" PRId64,
                      rows->width, setting_name(SETTING_COLUMNS), columns);
    return rows->width;
}

struct title_words {
    int64_t count, number_count;
    int axis_count; /* of words such as "x" and "y" */
};

static struct title_words count_words(const struct grid_shape *shape)
{
    static const char *const axes[] = {"x", "y", "row", "col", "column"};
    struct title_words words = {0};
    char title[sizeof shape->title];
    memcpy(title, shape->title, sizeof title);
    for (char *rest = title; rest;) {
        const char *word = take_field(&rest, " \t,;|\"'");
        if (!word[0])
            continue;
        words.count++;
        words.number_count +=
            strspn(word, "-0123456789") == strlen(word) && strpbrk(word, "0123456789");
        words.axis_count += name_is_among(word, axes, COUNT_OF(axes));
    }
    return words;
}

/* Such a line of words may be a row in which a number was mistyped. */
static bool title_may_be_row(const struct grid_shape *shape, struct title_words words)
{
    bool has_spaces = !shape->depth && shape->separator == ' ';
    return has_spaces && words.number_count && words.count == shape->by_line.width;
}

static bool starts_with_size(const struct grid_shape *shape)
{
    const struct grid_rows *rows = &shape->by_line;
    int64_t first = shape->first_numbers[0], second = shape->first_numbers[rows->width > 1];
    int64_t rest = shape->count - rows->width;
    if (rows->width > 2 || rest < 3 || first < 1 || second < 1 || max64(first, second) > rest)
        return false;
    return first * second == rest || (rows->width == 1 && first == rows->count - 1);
}

/* Returns why some of the numbers, which are not in brackets, may not be tiles, or else NULL. */
static const char *find_doubt(const struct grid_shape *shape, struct title_words header,
                              bool has_columns)
{
    enum { FEWEST_COLUMN_NUMBERS = 4 };
    const struct grid_rows *rows = &shape->by_line;
    bool may_count =
        rows->count > 1 && (shape->first_numbers[0] == 0 || shape->first_numbers[0] == 1);
    /* R leaves the column of row numbers without a heading. */
    bool is_headed = rows->width > 1 && header.count && header.count >= rows->width - 1 &&
                     header.count > 2 * header.number_count;
    if (is_headed && header.axis_count > 1)
        return "the header names coordinates, so this is a list of cells and not a grid";
    if (is_headed && may_count && shape->rising_line_count == rows->count)
        return "the first column counts up under a header, so it may be row numbers";
    if (may_count && rows->width >= FEWEST_COLUMN_NUMBERS && shape->rising_count == rows->width)
        return "the first row counts up, so it may be column numbers";
    if (starts_with_size(shape))
        return "the first line may be the size of the grid";
    if (rows->count > 1 && rows->count == shape->count && shape->digit_count > 1 && !has_columns)
        return "each line is one run of digits, which may be a row of tiles that lacks separators";
    return NULL;
}

int64_t grid_shape_columns(const struct grid_shape *shape, const struct grid_options *options,
                           int64_t likely_columns, struct document *document)
{
    struct title_words words = count_words(shape);
    if (title_may_be_row(shape, words))
        document_fail(document, shape->title_line,
                      "'%.40s' may be a title, or a row with a word for a tile number",
                      shape->title);
    const char *doubt =
        options->has_skip || shape->depth ? NULL : find_doubt(shape, words, options->columns);
    if (doubt)
        document_fail_as(document, ERROR_GRID_HEADERS, shape->first_line, "%s", doubt);
    return find_columns(shape, options->columns, likely_columns, document);
}
