#include "load/grid_text.h"

#include "load/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LOOKAHEAD = 4096, LONGEST_WORD = 40, DEEPEST_BRACKETS = 2 };

/* One way of cutting the numbers into rows. */
struct rows {
    int64_t count, width; /* the first row sets the width */
    int64_t start;        /* how many numbers come before the current row */
    struct {
        int64_t number, width; /* the number is 0 if all rows are alike */
        int line;
    } ragged;
};

struct scanner {
    const struct grid_text *text;
    struct document *document;
    struct input input;
    const char *next, *end; /* in the input's buffer, which has a NUL at `end` */
    int line, number_line;  /* of `next`, and of the latest number */
    int depth, number_depth;
    struct rows by_line, by_bracket;

    /* What has come since the latest number. */
    struct gap {
        int marks, tabs; /* a mark is a comma, semicolon or bar */
        char mark;
        bool within_row;
    } gap;
    char separator; /* 0 until one is seen */

    int title_line; /* the first that was skipped, or 0 */
    char title[LONGEST_WORD + 1];
    int64_t count;
    int64_t rising_count; /* of the first numbers, that run 0, 1, 2... or 1, 2, 3... */
    int64_t first_number;
    int64_t batch[GRID_TEXT_BATCH];
};

#define FAIL_HERE(scanner, ...) document_fail((scanner)->document, (scanner)->line, __VA_ARGS__)
#define WORD_ENDS " \t\r\n,;|[]{}\x1a"

static void point_at_buffer(struct scanner *scanner)
{
    struct bytes *buffer = &scanner->input.buffer;
    LIST_RESERVE(*buffer, 1);
    buffer->items[buffer->count] = 0;
    scanner->next = (const char *)buffer->items;
    scanner->end = scanner->next + buffer->count;
}

/* False at the end of the text or after a failure. Else LOOKAHEAD bytes, or all, are at hand. */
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

static void end_row(const struct scanner *scanner, struct rows *rows)
{
    int64_t width = scanner->count - rows->start;
    if (!width)
        return;
    rows->start = scanner->count;
    if (!rows->count++)
        rows->width = width;
    if (width != rows->width && !rows->ragged.number) {
        rows->ragged.number = rows->count;
        rows->ragged.width = width;
        rows->ragged.line = scanner->number_line;
    }
}

static void end_line(struct scanner *scanner)
{
    end_row(scanner, &scanner->by_line);
    scanner->line += scanner->line < INT32_MAX;
    /* In brackets, a comma may start the next line instead of ending this one. */
    if (!scanner->depth || !scanner->gap.marks)
        scanner->gap = (struct gap){.within_row = scanner->depth && scanner->gap.within_row};
}

static void open_bracket(struct scanner *scanner)
{
    if (++scanner->depth > DEEPEST_BRACKETS)
        FAIL_HERE(scanner, "the arrays are nested three deep; put each layer in a file of its "
                           "own, and name the upper ones with --add-layer");
    scanner->gap = (struct gap){0};
}

static void close_bracket(struct scanner *scanner)
{
    if (!scanner->depth)
        FAIL_HERE(scanner, "'%c' closes no bracket", *scanner->next);
    else if (scanner->depth == DEEPEST_BRACKETS && scanner->count == scanner->by_bracket.start)
        FAIL_HERE(scanner, "row %" PRId64 " has no numbers", scanner->by_bracket.count + 1);
    scanner->depth--;
    end_row(scanner, &scanner->by_bracket);
    scanner->gap = (struct gap){0};
}

static const char *separator_name(char separator)
{
    static const char separators[] = ",;|\t ";
    static const char *const names[] = {"commas", "semicolons", "bars", "tabs", "spaces"};
    return names[strchr(separators, separator) - separators];
}

/* One kind of separator serves the whole file, or else "1,0;2,0" would be four numbers. */
static void check_gap(struct scanner *scanner)
{
    struct gap gap = scanner->gap;
    bool same_line = gap.within_row && scanner->line == scanner->number_line;
    bool tabbed = !gap.marks && gap.tabs && same_line;
    char separator = (char)(gap.marks ? gap.mark : tabbed ? '\t' : ' ');
    if ((tabbed ? gap.tabs : gap.marks) > gap.within_row)
        FAIL_HERE(scanner, "a cell is blank; give every cell a number, with -1 for an empty one");
    else if (same_line && !scanner->separator)
        scanner->separator = separator;
    else if (same_line && separator != scanner->separator)
        FAIL_HERE(scanner, "both %s and %s separate the numbers; use only one of them",
                  separator_name(scanner->separator), separator_name(separator));
}

static void flush(struct scanner *scanner, size_t count)
{
    scanner->document->cell_total += (int64_t)count;
    if (scanner->document->cell_total > MOST_CELLS)
        FAIL_HERE(scanner, "the map passes the limit of %" PRId64 " stored cells", MOST_CELLS);
    else
        scanner->text->take(scanner->text->context, scanner->batch, count, scanner->number_depth);
}

static void add_number(struct scanner *scanner, int64_t number)
{
    if (!scanner->count) {
        scanner->number_depth = scanner->depth;
        scanner->first_number = number;
    } else if (scanner->depth != scanner->number_depth) {
        FAIL_HERE(scanner, "%" PRId64 " is not in as many brackets as the first number", number);
    }
    scanner->rising_count += scanner->rising_count == scanner->count &&
                             number == scanner->count + (scanner->first_number == 1);
    check_gap(scanner);
    scanner->gap = (struct gap){.within_row = true};
    scanner->number_line = scanner->line;
    scanner->batch[scanner->count++ % GRID_TEXT_BATCH] = number;
    if (scanner->count % GRID_TEXT_BATCH == 0)
        flush(scanner, GRID_TEXT_BATCH);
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
    if (rest == word || rest[strspn(rest, " ")] || value != floor(value) ||
        value < (double)LOWEST_GRID_NUMBER || value > (double)HIGHEST_GRID_NUMBER)
        FAIL_HERE(scanner, "'%s' is not a tile number, which is a whole number of at most 32 bits",
                  word);
    else if (!is_unmistakable(word, value))
        FAIL_HERE(scanner, "'%s' could be more than one number; write it in plain digits", word);
    else
        add_number(scanner, (int64_t)value);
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
    size_t length = (size_t)min64((int64_t)strcspn(line, "\r\n"), LOOKAHEAD);
    if (scanner->count || scanner->depth || scanner->gap.marks || starts_number(line) || !length)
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
        memcpy(scanner->title, line, (size_t)min64((int64_t)length, LONGEST_WORD));
    }
    skip_rest_of_line(scanner);
    return true;
}

static void scan_word(struct scanner *scanner)
{
    if (skip_title(scanner))
        return;
    const char *start = scanner->next;
    bool quoted = *start == '"' || *start == '\'';
    size_t length = strcspn(start + 1, quoted ? (char[]){*start, '\r', '\n', 0} : WORD_ENDS) + 1;
    bool closed = quoted && start[length] == *start;
    scanner->next += length + closed;
    char word[LONGEST_WORD + sizeof "..."] = "";
    memcpy(word, start + closed, (size_t)min64((int64_t)length - closed, LONGEST_WORD));
    if (length - closed > LONGEST_WORD)
        memcpy(word + LONGEST_WORD, "...", sizeof "...");
    if (!*start)
        FAIL_HERE(scanner, "the file is not text");
    else if (word[0])
        add_word(scanner, word);
}

/* Nearly every word is a few plain digits and then a comma, a space or the line's end. */
static bool scan_plain_number(struct scanner *scanner)
{
    enum { MOST_DIGITS = 9 };
    const char *digits = scanner->next + (*scanner->next == '-'), *rest = digits;
    int64_t number = 0;
    for (; *rest >= '0' && *rest <= '9' && rest - digits < MOST_DIGITS; rest++)
        number = number * 10 + (*rest - '0');
    if (rest == digits || (*rest != ',' && !strchr(WORD_ENDS, *rest)))
        return false;
    add_number(scanner, digits == scanner->next ? number : -number);
    scanner->next = rest;
    return true;
}

/* False if the next character is part of a word. */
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
        if (scanner->next[0] == '\n' || scanner->next[1] != '\n')
            end_line(scanner);
        break;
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

/* The length of a row, unless the document fails. */
static int64_t find_columns(const struct scanner *scanner)
{
    struct document *document = scanner->document;
    bool nested = scanner->number_depth == DEEPEST_BRACKETS || scanner->by_bracket.count > 1;
    const struct rows *rows = nested ? &scanner->by_bracket : &scanner->by_line;
    int64_t columns = scanner->text->columns;
    /* An array on one line, or with one number on each, says nothing about its rows. */
    bool shapeless = !nested && scanner->number_depth && scanner->count > 1 &&
                     (rows->count == 1 || rows->count == scanner->count);
    if (shapeless && !columns)
        columns = scanner->text->likely_columns;

    if (columns && !nested) {
        if (scanner->count % columns)
            document_fail(document, 0,
                          "%" PRId64 " numbers do not fill rows of %" PRId64 ": row %" PRId64
                          " has only %" PRId64,
                          scanner->count, columns, scanner->count / columns + 1,
                          scanner->count % columns);
        return columns;
    }
    if (shapeless)
        document_fail(document, 0,
                      "this is a flat list of %" PRId64
                      " numbers; give the length of a row with --columns",
                      scanner->count);
    else if (rows->ragged.number)
        document_fail(document, rows->ragged.line,
                      "row %" PRId64 " has %" PRId64 " number%s, but row 1 has %" PRId64 "%s",
                      rows->ragged.number, rows->ragged.width, rows->ragged.width == 1 ? "" : "s",
                      rows->width, nested ? "" : " (if the lines are not rows, give --columns)");
    else if (columns && columns != rows->width)
        document_fail(document, 0, "the rows have %" PRId64 " numbers, but --columns is %" PRId64,
                      rows->width, columns);
    return rows->width;
}

/* Data frames head their columns 0, 1, 2... unless told not to, but tiles can run so too. */
static bool may_have_numbered_columns(const struct scanner *scanner)
{
    enum { FEWEST_TO_SUSPECT = 6 };
    const struct rows *rows = &scanner->by_line;
    return !scanner->number_depth && rows->count > 1 && rows->width >= FEWEST_TO_SUSPECT &&
           rows->width == scanner->rising_count;
}

static struct position finish(struct scanner *scanner)
{
    struct document *document = scanner->document;
    if (scanner->depth > 0)
        FAIL_HERE(scanner, "the file ends before the array does");
    else if (!scanner->count && scanner->title_line)
        document_fail(document, scanner->title_line, "expected tile numbers, but found '%s'",
                      scanner->title);
    else if (!scanner->count)
        document_fail(document, 0, "the file has no tile numbers");
    if (document->failed)
        return (struct position){0};
    end_row(scanner, &scanner->by_line);
    flush(scanner, (size_t)(scanner->count % GRID_TEXT_BATCH));
    if (scanner->title_line)
        warn(scanner->text->warnings, "%s:%d: skipping the words above the numbers: '%s'",
             document->path, scanner->title_line, scanner->title);
    if (may_have_numbered_columns(scanner))
        warn(scanner->text->warnings,
             "%s: row 1 counts up from %" PRId64
             " and is drawn as tiles; delete it if it is a header",
             document->path, scanner->first_number);
    int64_t columns = find_columns(scanner);
    return (struct position){columns, scanner->count / max64(columns, 1)};
}

struct position grid_text_read(const struct grid_text *text, struct document *document,
                               int descriptor)
{
    struct scanner scanner = {
        .text = text, .document = document, .input = {.descriptor = descriptor, .line = 1}};
    if (input_read_more(&scanner.input, document))
        input_begin_text(&scanner.input, document);
    scanner.line = scanner.input.line;
    point_at_buffer(&scanner);
    while (has_more(&scanner))
        if (!scan_punctuation(&scanner) && !scan_plain_number(&scanner))
            scan_word(&scanner);
    free(scanner.input.buffer.items);
    return finish(&scanner);
}
