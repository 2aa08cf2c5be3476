/* Bare grids: reads rows of whole numbers, as spreadsheets, programs and people write them, and
 * makes a map of them. It refuses numbers that may not all be tiles. */
#include "base/names.h"
#include "base/stated_limits.h"
#include "codec/decode.h"
#include "files/locate.h"
#include "files/path.h"
#include "load/loader_private.h"
#include "load/tree/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The art's tiles have the gids from 1. Each id that has no tile gets a later gid, in a tileset of
 * its own whose failure names it. So it matters only if it is drawn, like any missing tile. */
enum { MAX_NAMED_IDS = 100, MAX_TILES = (1 << 28) - 2 - MAX_NAMED_IDS };

struct grid_reader {
    struct loader *loader;
    struct arena *model;
    const struct grid_options *options;
    struct map *map;
    const struct layer **tail; /* where the next layer is linked */
    LIST(struct tileset_entry) tilesets;
    int64_t tile_count, cell_total;
    struct intern_table palette_ids, missing_numbers;
    int64_t first_id; /* It belongs to the file that is being read. */
};

bool is_bare_grid(const struct loader *loader, const char *path, struct byte_source *source)
{
    static const char *const extensions[] = {"csv", "tsv", "txt"};
    const struct grid_options *options = &loader->options.grid;
    bool named = name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
    bool has_art = options->atlas || options->palette.count;
    if (!strcmp(path, "-"))
        return has_art;
    enum text_start start = source_start(source);
    return named || has_art ? start != STARTS_XML && start != STARTS_JSON : start == STARTS_NUMBERS;
}

static const char *describe_missing(const struct grid_reader *reader, int64_t number, int64_t id)
{
    const struct grid_options *options = reader->options;
    const char *name = arena_format(reader->model, "id %" PRId64, number);
    if (!options->atlas)
        return arena_format(reader->model, "%s has no colour in %s", name,
                            setting_name(SETTING_PALETTE));
    if (id != number)
        name = arena_format(reader->model, "%s, which is %" PRId64 " flipped,", name, id);
    if (!reader->tile_count)
        return arena_format(reader->model, "%s has no tile: %s is smaller than %s", name,
                            options->atlas, setting_name(SETTING_ATLAS_TILE));
    return arena_format(
        reader->model, "%s has no tile: those of %s are numbered %" PRId64 " to %" PRId64, name,
        options->atlas, reader->first_id, reader->first_id + reader->tile_count - 1);
}

static uint32_t missing_gid(struct grid_reader *reader, int64_t number, int64_t id)
{
    struct intern_table *known = &reader->missing_numbers;
    uint32_t place = intern_table_find(known, (uint64_t)number);
    if (place == NOT_INTERNED && known->keys.count > MAX_NAMED_IDS) {
        place = MAX_NAMED_IDS;
    } else if (place == NOT_INTERNED) {
        place = intern_table_add(known, (uint64_t)number);
        struct tileset *missing = ARENA_NEW(reader->model, struct tileset);
        missing->name = "missing";
        missing->failure = place < MAX_NAMED_IDS ? describe_missing(reader, number, id)
                                                 : "still more ids have no tile";
        ARENA_APPEND(
            reader->model, reader->tilesets,
            (struct tileset_entry){(uint32_t)reader->tile_count + 1 + place, missing, NULL});
    }
    return reader->tilesets.items[1 + place].first_gid;
}

static uint32_t gid_of(struct grid_reader *reader, int64_t number)
{
    uint32_t color = intern_table_find(&reader->palette_ids, (uint64_t)number);
    if (color != NOT_INTERNED)
        return color + 1;
    if (number < 0 && number >= MIN_PLAIN_NUMBER)
        return 0;
    /* Tiled's CSV export writes a flipped tile as a signed number, flags and all. */
    uint32_t flags = (uint32_t)number & GID_FLAGS, id = (uint32_t)number & ~GID_FLAGS;
    color = intern_table_find(&reader->palette_ids, id);
    if (color != NOT_INTERNED)
        return color + 1;
    if (id < reader->first_id)
        return 0;
    if (reader->options->atlas && id - reader->first_id < reader->tile_count)
        return (uint32_t)(id - reader->first_id + 1) | flags;
    return missing_gid(reader, number, id);
}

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

enum { MAX_TITLE = 4096, BATCH_LENGTH = 1024 };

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

static void grid_shape_add(struct grid_shape *shape, int64_t number, size_t digit_count, int line)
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
static void grid_shape_end_row(const struct grid_shape *shape, struct grid_rows *rows)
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

/* The length of a row, unless the document fails. `likely_columns` serves for an array that has no
 * rows, and may be 0. */
static int64_t grid_shape_columns(const struct grid_shape *shape,
                                  const struct grid_options *options, int64_t likely_columns,
                                  struct document *document)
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

enum { LOOKAHEAD = 4096, MAX_WORD = 40, MAX_NUMBER_DIGITS = 10, MAX_BRACKETS = 2 };

struct scanner {
    struct grid_reader *reader;
    struct cells *cells;
    struct document *document;
    struct input input;
    const char *next, *end; /* They point into the input's buffer, which has a NUL at `end`. */
    int line, depth;
    struct grid_shape shape;

    /* What has come since the latest number. */
    struct gap {
        int marks, tabs; /* A mark is a comma, semicolon or bar. Both counts stop at 2. */
        char mark;
        bool within_row;
    } gap;
    /* Each of these is the first line of its kind, or 0. */
    int blank_line;    /* It has only separators, and follows a row. */
    int indented_line; /* It is a row that starts with a tab. */
    int title_line;    /* It was skipped as words, and starts with `title`. */
    char title[MAX_WORD + 1];
    uint32_t batch[BATCH_LENGTH];
};

#define FAIL_HERE(scanner, ...) document_fail((scanner)->document, (scanner)->line, __VA_ARGS__)
#define WORD_ENDS " \t\r\n,;|[]{}\x1a"

static void point_at_buffer(struct scanner *scanner)
{
    scanner->next = input_text(&scanner->input);
    scanner->end = scanner->next + scanner->input.buffer.count;
}

/* Returns false at the end of the text or after a failure. Else LOOKAHEAD bytes, or all, are at
 * hand. */
static bool has_more(struct scanner *scanner)
{
    struct input *input = &scanner->input;
    if (scanner->end - scanner->next < LOOKAHEAD && !input->ended) {
        input_drop(input, input->buffer.count - (size_t)(scanner->end - scanner->next));
        input_read_more(input, scanner->document);
        point_at_buffer(scanner);
    }
    return scanner->next < scanner->end && !scanner->document->failed;
}

static void skip_rest_of_line(struct scanner *scanner)
{
    while (has_more(scanner) && *scanner->next != '\n' && *scanner->next != '\r')
        scanner->next++;
}

/* Drops the lines and cells that the user has said are not tiles. */
static void start_line(struct scanner *scanner)
{
    const struct grid_options *options = scanner->reader->options;
    if (scanner->line <= options->skipped_lines)
        skip_rest_of_line(scanner);
    for (int64_t i = 0; i < options->skipped_columns && has_more(scanner); i++) {
        const char *next = scanner->next + strspn(scanner->next, " ");
        if (*next == '"')
            next += 1 + strcspn(next + 1, "\"\r\n");
        size_t length = strcspn(next, ",;|\t\r\n");
        if (strchr("\r\n", next[length]))
            length = strcspn(next, " \r\n");
        bool ends_line = strchr("\r\n", next[length]);
        scanner->next = next + length + !ends_line;
        if (ends_line)
            break;
    }
}

static void end_line(struct scanner *scanner)
{
    struct gap gap = scanner->gap;
    bool has_cells = gap.marks || (gap.tabs && scanner->shape.separator == '\t');
    if (has_cells && !gap.within_row && !scanner->depth && scanner->shape.count &&
        !scanner->shape.depth && !scanner->blank_line)
        scanner->blank_line = scanner->line;
    grid_shape_end_row(&scanner->shape, &scanner->shape.by_line);
    scanner->line += scanner->line < INT32_MAX;
    /* In brackets, a comma may start the next line instead of ending this one. */
    if (!scanner->depth || !gap.marks)
        scanner->gap = (struct gap){.within_row = scanner->depth && gap.within_row};
    start_line(scanner);
}

static void open_bracket(struct scanner *scanner)
{
    scanner->depth++;
    if (scanner->depth > MAX_BRACKETS)
        document_fail_as(scanner->document, ERROR_GRID_OF_LAYERS, scanner->line,
                         "the arrays are nested three deep");
    scanner->gap = (struct gap){0};
}

static void close_bracket(struct scanner *scanner)
{
    if (!scanner->depth)
        FAIL_HERE(scanner, "'%c' closes no bracket", *scanner->next);
    else if (scanner->depth == MAX_BRACKETS &&
             scanner->shape.count == scanner->shape.by_bracket.start)
        FAIL_HERE(scanner, "row %" PRId64 " has no numbers", scanner->shape.by_bracket.count + 1);
    scanner->depth--;
    grid_shape_end_row(&scanner->shape, &scanner->shape.by_bracket);
    scanner->gap = (struct gap){0};
}

static const char *separator_name(char separator)
{
    static const char separators[] = ",;|\t ";
    static const char *const names[] = {"commas", "semicolons", "bars", "tabs", "spaces"};
    return names[strchr(separators, separator) - separators];
}

static void fail_at_blank(struct scanner *scanner, int line, int64_t column)
{
    document_fail_as(scanner->document, scanner->shape.count ? ERROR_OTHER : ERROR_GRID_HEADERS,
                     line,
                     "a cell is blank, in column %" PRId64
                     "; give every cell a number, with -1 for an empty one",
                     column + scanner->reader->options->skipped_columns);
}

/* One kind of separator serves the whole file, or else "1,0;2,0" would be four numbers. */
static void check_gap(struct scanner *scanner)
{
    struct grid_shape *shape = &scanner->shape;
    struct gap gap = scanner->gap;
    bool same_line = gap.within_row && scanner->line == shape->last_line;
    bool tabbed = !gap.marks && gap.tabs && same_line;
    char separator = tabbed ? '\t' : ' ';
    if (gap.marks)
        separator = gap.mark;
    if (gap.tabs && !gap.within_row && !scanner->depth && !scanner->indented_line)
        scanner->indented_line = scanner->line;
    if (scanner->blank_line)
        fail_at_blank(scanner, scanner->blank_line, 1);
    else if ((tabbed ? gap.tabs : gap.marks) > gap.within_row)
        fail_at_blank(scanner, scanner->line, shape->count - shape->by_line.start + 1);
    else if (same_line && !shape->separator)
        shape->separator = separator;
    else if (same_line && separator != shape->separator)
        FAIL_HERE(scanner, "both %s and %s separate the numbers; use only one of them",
                  separator_name(shape->separator), separator_name(separator));
}

static void flush(struct scanner *scanner, size_t count)
{
    scanner->reader->cell_total += (int64_t)count;
    if (scanner->reader->cell_total > MAX_CELLS)
        FAIL_HERE(scanner, "the map passes the limit of %" PRId64 " stored cells", MAX_CELLS);
    else
        cells_append(scanner->cells, scanner->batch, count);
}

/* `digit_count` is 0 unless it was written as digits alone. */
static void add_number(struct scanner *scanner, int64_t number, size_t digit_count)
{
    struct grid_shape *shape = &scanner->shape;
    const struct grid_options *options = scanner->reader->options;
    if (!shape->count) {
        shape->depth = scanner->depth;
        scanner->reader->first_id = options->has_first_id ? options->first_id : scanner->depth > 0;
    } else if (scanner->depth != shape->depth) {
        FAIL_HERE(scanner, "%" PRId64 " is not in as many brackets as the first number", number);
    }
    check_gap(scanner);
    scanner->gap = (struct gap){.within_row = true};
    scanner->batch[shape->count % BATCH_LENGTH] = gid_of(scanner->reader, number);
    grid_shape_add(shape, number, digit_count, scanner->line);
    if (shape->count % BATCH_LENGTH == 0)
        flush(scanner, BATCH_LENGTH);
}

/* Programs that keep numbers as floating point write 7.0 or 7.00e+00. But 7.000 may be 7000, and
 * a spreadsheet's 2.14748E+09 has lost digits. */
static bool is_unmistakable(const char *word, double value)
{
    const char *point = strchr(word, '.'), *exponent = strpbrk(word, "eE");
    long decimals = point ? (long)strspn(point + 1, "0123456789") : 0;
    if (strpbrk(word, "xX"))
        return true;
    return exponent ? strtol(exponent + 1, NULL, 10) <= decimals : decimals != 3 || value == 0;
}

static void add_word(struct scanner *scanner, const char *word)
{
    char *rest;
    double value = strtod(word, &rest);
    bool is_whole = rest != word && !rest[strspn(rest, " ")] && value == floor(value);
    bool may_be_header = !scanner->shape.by_line.count && !scanner->depth;
    size_t digit_count = strspn(word, "0123456789");
    if (digit_count > MAX_NUMBER_DIGITS)
        FAIL_HERE(scanner, "'%s' is too long a run of digits; if each is a tile, add separators",
                  word);
    else if (!is_whole || value < INT32_MIN || value > UINT32_MAX)
        document_fail_as(
            scanner->document, may_be_header ? ERROR_GRID_HEADERS : ERROR_OTHER, scanner->line,
            "'%s' is not a tile number, which is a whole number of at most 32 bits", word);
    else if (!is_unmistakable(word, value))
        FAIL_HERE(scanner, "'%s' could be more than one number; write it in plain digits", word);
    else
        add_number(scanner, (int64_t)value, word[digit_count] ? 0 : digit_count);
}

static bool starts_number(const char *text)
{
    text += strspn(text, " \"'+-.");
    return isdigit((unsigned char)*text);
}

/* A line of words above the numbers is a title, as is the "map =" of a program's source. One that
 * has numbers or starts with a blank may be a damaged row, or may head a column of row numbers. */
static bool skip_title(struct scanner *scanner)
{
    const char *line = scanner->next;
    size_t length = (size_t)min64((int64_t)strcspn(line, "\r\n"), MAX_TITLE);
    bool starts_blank = scanner->gap.marks || !strncmp(line, "\"\"", 2) ||
                        (scanner->gap.tabs && memchr(line, '\t', length));
    if (scanner->shape.count || scanner->depth || starts_blank || starts_number(line) || !length)
        return false;
    if (!strncasecmp(line, "sep=", strlen("sep="))) {
        skip_rest_of_line(scanner);
        return true;
    }
    const char *equals = memchr(line, '=', length);
    const char *value = equals ? equals + 1 + strspn(equals + 1, " \t\r\n") : "";
    if (*value == '[' || *value == '{') {
        scanner->next = equals + 1;
        return true;
    }
    for (size_t i = 0; i < length; i++)
        if (strchr(",;|\t", line[i]) && starts_number(line + i + 1))
            return false;
    if (!scanner->title_line) {
        scanner->title_line = scanner->line;
        memcpy(scanner->title, line, (size_t)min64((int64_t)length, MAX_WORD));
    }
    scanner->shape.title_line = scanner->line;
    memcpy(scanner->shape.title, line, length);
    scanner->shape.title[length] = 0;
    skip_rest_of_line(scanner);
    return true;
}

static void scan_word(struct scanner *scanner)
{
    if (skip_title(scanner))
        return;
    const char *start = scanner->next;
    bool quoted = *start == '"' || *start == '\'';
    const char quote_ends[] = {*start, '\r', '\n', 0};
    size_t length = strcspn(start + 1, quoted ? quote_ends : WORD_ENDS) + 1;
    bool closed = quoted && start[length] == *start;
    scanner->next += length + closed;
    char word[MAX_WORD + sizeof "..."] = "";
    memcpy(word, start + closed, (size_t)min64((int64_t)length - closed, MAX_WORD));
    if (length - closed > MAX_WORD)
        memcpy(word + MAX_WORD, "...", sizeof "...");
    if (!*start)
        FAIL_HERE(scanner, "the file is not text");
    else if (word[0])
        add_word(scanner, word);
}

/* Nearly every word is a few plain digits and then a comma, a space or the line's end. */
static bool scan_plain_number(struct scanner *scanner)
{
    enum { MAX_DIGITS = 9 };
    const char *digits = scanner->next + (*scanner->next == '-'), *rest = digits;
    int64_t number = 0;
    for (; *rest >= '0' && *rest <= '9' && rest - digits < MAX_DIGITS; rest++)
        number = number * 10 + (*rest - '0');
    if (rest == digits || (*rest != ',' && !strchr(WORD_ENDS, *rest)))
        return false;
    bool is_signed = digits != scanner->next;
    add_number(scanner, is_signed ? -number : number, is_signed ? 0 : (size_t)(rest - digits));
    scanner->next = rest;
    return true;
}

/* Returns false if the next character is part of a word. */
static bool scan_punctuation(struct scanner *scanner)
{
    switch (*scanner->next) {
    case ',':
    case ';':
    case '|':
        scanner->gap.marks += scanner->gap.marks < 2;
        scanner->gap.mark = *scanner->next;
        break;
    case '\t':
        scanner->gap.tabs += scanner->gap.tabs < 2;
        break;
    case ' ':
    case '\x1a': /* DOS ends files with it */
        break;
    case '\r':
    case '\n':
        scanner->next += strncmp(scanner->next, "\r\n", 2) ? 1 : 2;
        end_line(scanner);
        return true;
    case '[':
    case '{':
        open_bracket(scanner);
        break;
    case ']':
    case '}':
        close_bracket(scanner);
        break;
    case '/':
        if (scanner->next[1] != '/')
            return false;
        skip_rest_of_line(scanner);
        return true;
    default:
        return false;
    }
    scanner->next++;
    return true;
}

/* The first layer sets the size of the map. */
static void finish(struct scanner *scanner)
{
    const struct grid_reader *reader = scanner->reader;
    struct grid *grid = &reader->map->grid;
    struct document *document = scanner->document;
    struct grid_shape *shape = &scanner->shape;
    if (scanner->depth > 0)
        FAIL_HERE(scanner, "the file ends before the array does");
    else if (!shape->count && scanner->title_line)
        document_fail(document, scanner->title_line, "expected tile numbers, but found '%s'",
                      scanner->title);
    else if (!shape->count)
        document_fail(document, 0, "the file has no tile numbers");
    else if (scanner->indented_line && (!shape->separator || shape->separator == '\t'))
        fail_at_blank(scanner, scanner->indented_line, 1);
    if (document->failed)
        return;
    grid_shape_end_row(shape, &shape->by_line);
    flush(scanner, (size_t)(shape->count % BATCH_LENGTH));
    int64_t columns = grid_shape_columns(shape, reader->options, grid->columns, document);
    if (scanner->title_line && !document->failed)
        warn(reader->loader->options.warnings, "%s:%d: skipping the words above the numbers: '%s'",
             document->path, scanner->title_line, scanner->title);
    int64_t rows = shape->count / max64(columns, 1);
    if (grid->columns && (columns != grid->columns || rows != grid->rows))
        document_fail(document, 0,
                      "this layer is %" PRId64 " x %" PRId64 " cells, but %s is %" PRId64
                      " x %" PRId64,
                      columns, rows, reader->map->path, grid->columns, grid->rows);
    grid->columns = columns;
    grid->rows = rows;
}

static void scan(struct scanner *scanner)
{
    if (input_read_more(&scanner->input, scanner->document))
        input_decode_text(&scanner->input, scanner->document);
    point_at_buffer(scanner);
    start_line(scanner);
    while (has_more(scanner))
        if (!scan_punctuation(scanner) && !scan_plain_number(scanner))
            scan_word(scanner);
    finish(scanner);
    if (scanner->document->failed)
        input_blame_git(&scanner->input, scanner->document);
    free(scanner->input.buffer.items);
}

static bool read_layer(struct grid_reader *reader, const char *path, struct byte_source *source,
                       struct error *err)
{
    const struct grid *grid = &reader->map->grid;
    struct cells *cells = cells_new(reader->model);
    struct document document = {.path = path, .err = err};
    if (!reader->loader->options.skips_cells)
        scan(&(struct scanner){.reader = reader,
                               .cells = cells,
                               .document = &document,
                               .input = {.source = source},
                               .line = 1});
    if (document.failed)
        return false;
    cells_arrange_densely(cells, rect_at(0, 0, grid->columns, grid->rows));
    struct layer *layer =
        grid_map_layer(reader->model, path_stem(reader->model, path_name(path)), cells);
    *reader->tail = layer;
    reader->tail = &layer->next;
    return true;
}

/* The size is 0 if the atlas cannot be measured. The scene then reports why. */
static struct cached measure_atlas(void *context)
{
    const struct shared_file *atlas = context;
    struct bytes file = {0};
    struct bitmap *size = allocate(1, sizeof *size);
    if (file_read_whole(atlas->asker->files, atlas->path, &file, IGNORE_ERROR))
        image_decode(
            (struct encoded_image){.data = file.items, .size = file.count, .size_only = true}, size,
            IGNORE_ERROR);
    free(file.items);
    return (struct cached){size, sizeof *size, free};
}

static int64_t count_tiles(struct loader *loader, const struct tileset *tileset)
{
    const struct bitmap *atlas = loader_share(loader, "size", tileset->atlas->path, measure_atlas);
    struct position layout =
        tileset_atlas_layout(tileset, (struct position){atlas->width, atlas->height});
    return atlas->width ? min64(layout.x * layout.y, MAX_TILES) : MAX_TILES;
}

static const struct tileset *atlas_tileset(struct arena *model, const struct file_source *files,
                                           const struct grid_options *options)
{
    struct image_reference image = {.path = file_locate(model, files, options->atlas)};
    struct tileset tileset = {
        .name = path_stem(model, path_name(options->atlas)),
        .tile_width = options->atlas_tile.x,
        .tile_height = options->atlas_tile.y,
        .margin = options->atlas_margin,
        .spacing = options->atlas_spacing,
        .atlas = arena_copy(model, &image, 1, sizeof image),
    };
    return arena_copy(model, &tileset, 1, sizeof tileset);
}

static bool choose_art(struct grid_reader *reader, struct error *err)
{
    const struct grid_options *options = reader->options;
    if (!options->atlas && !options->palette.count)
        return FAIL_AS(err, ERROR_GRID_WITHOUT_ART, "a grid of numbers needs art");
    if (options->atlas && options->palette.count)
        return FAIL(err, "give either %s or %s, not both", setting_name(SETTING_ATLAS),
                    setting_name(SETTING_PALETTE));
    if (options->atlas && !options->atlas_tile.x)
        return FAIL(err, "%s needs %s, the size of one of its tiles in pixels",
                    setting_name(SETTING_ATLAS), setting_name(SETTING_ATLAS_TILE));
    const struct tileset *art =
        options->atlas ? atlas_tileset(reader->model, reader->loader->files, options)
                       : palette_tileset(reader->model, &options->palette, &reader->map->grid, err);
    if (!art)
        return false;
    ARENA_APPEND(reader->model, reader->tilesets, (struct tileset_entry){1, art, NULL});
    reader->tile_count = options->atlas && !reader->loader->options.skips_cells
                             ? count_tiles(reader->loader, art)
                             : (int64_t)options->palette.count;
    for (size_t i = 0; i < options->palette.count; i++)
        intern_table_add(&reader->palette_ids, (uint64_t)options->palette.items[i].id);
    return true;
}

const struct map *read_bare_grid(struct loader *loader, const char *path,
                                 struct byte_source *source, struct error *err)
{
    const struct grid_options *options = &loader->options.grid;
    if (options->atlas)
        loader_remember(loader, options->atlas);
    for (size_t i = 0; i < options->added_layers.count; i++)
        loader_remember(loader, options->added_layers.items[i]);

    struct map *map = ARENA_NEW(&loader->model, struct map);
    *map = (struct map){.path = path, .grid = grid_map_layout(options)};
    struct grid_reader reader = {.loader = loader,
                                 .model = &loader->model,
                                 .options = options,
                                 .map = map,
                                 .tail = &map->layers};
    bool done = choose_art(&reader, err);
    if (done)
        done = read_layer(&reader, path, source, err);
    else
        error_prefix(err, "%s", path);
    for (size_t i = 0; done && i < options->added_layers.count; i++) {
        struct byte_source *added = file_open(loader->files, options->added_layers.items[i], err);
        done = added && read_layer(&reader, options->added_layers.items[i], added, err);
        byte_source_close(added);
    }
    map->tilesets = (struct tileset_list){reader.tilesets.items, reader.tilesets.count};
    intern_table_free(&reader.palette_ids);
    intern_table_free(&reader.missing_numbers);
    return done ? map : NULL;
}
