#include "review/sums/sums_text.h"

#include "base/character.h"
#include "base/names.h"
#include "base/text.h"
#include "files/git_marks.h"
#include "files/text/utf16.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "# tmrender sums "
#define VERSION "1"
#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"
#define BLANKS " \t"

enum { HASH_DIGITS = 32, MAX_SIDE_DIGITS = 18 };

struct parser {
    struct arena *arena;
    struct sums_text *text;
    bool has_version;
    bool is_in_base; /* The line is in the part of a conflict that shows the common ancestor. */
};

/* These three move `*rest` past what they read. */
static bool read_hash(const char **rest, struct digest_text *hash)
{
    if (strspn(*rest, HEX_DIGITS) != HASH_DIGITS)
        return false;
    for (int i = 0; i < HASH_DIGITS; i++)
        hash->digits[i] = (char)tolower((unsigned char)(*rest)[i]);
    *rest += HASH_DIGITS;
    return true;
}

static bool read_side(const char **rest, int64_t *side)
{
    size_t length = strspn(*rest, DECIMAL_DIGITS);
    if (!length || length > MAX_SIDE_DIGITS)
        return false;
    *side = strtoll(*rest, NULL, 10);
    *rest += length;
    return true;
}

static bool read_separator(const char **rest, const char *characters)
{
    size_t length = strspn(*rest, characters);
    *rest += length;
    return length;
}

/* Returns NULL if a backslash starts no escape. */
static const char *unescape_name(struct arena *arena, const char *written)
{
    char *name = arena_string(arena, written), *out = name;
    for (; *written; out++) {
        if (*written != '\\') {
            *out = *written++;
            continue;
        }
        if (written[1] != 'x' || strspn(written + 2, HEX_DIGITS) < 2)
            return NULL;
        *out = (char)strtol((char[]){written[2], written[3], 0}, NULL, 16);
        if (!*out)
            return NULL;
        written += strlen("\\x00");
    }
    *out = 0;
    return name_compose(arena, name);
}

static bool read_sum_line(struct arena *arena, const char *rest, struct sum_line *line)
{
    if (!read_hash(&rest, &line->sum.hash))
        return false;
    if (!read_separator(&rest, BLANKS))
        return false;
    if (!read_side(&rest, &line->sum.size.x))
        return false;
    if (!read_separator(&rest, "x"))
        return false;
    if (!read_side(&rest, &line->sum.size.y))
        return false;
    if (!read_separator(&rest, BLANKS))
        return false;
    line->name = unescape_name(arena, rest);
    return line->name;
}

static bool is_conflict_marker(const char *line)
{
    return text_starts_with(line, "<<<<<<<") || text_starts_with(line, "|||||||") ||
           text_starts_with(line, "=======") || text_starts_with(line, ">>>>>>>");
}

static bool fail_as_foreign(struct error *err)
{
    return FAIL(err, "this is not a file of sums, which starts with '" SIGNATURE VERSION "'");
}

/* The version line may come again, as it does where files have been joined. */
static bool parse_line(struct parser *parser, const char *text, struct error *err)
{
    if (is_conflict_marker(text)) {
        parser->text->has_conflict = true;
        parser->is_in_base = text[0] == '|';
        return true;
    }
    if (!text[0] || parser->is_in_base)
        return true;
    if (text_starts_with(text, SIGNATURE)) {
        const char *version = text + strlen(SIGNATURE);
        parser->has_version = true;
        return !strcmp(version, VERSION) ||
               FAIL(err, "these sums are of version %.20s, which needs a later tmrender", version);
    }
    if (!parser->has_version)
        return fail_as_foreign(err);
    struct sum_line line = {0};
    if (!read_sum_line(parser->arena, text, &line))
        return FAIL(err, "expected 32 hexadecimal digits, WIDTHxHEIGHT and a name, not '%.80s'",
                    text);
    ARENA_APPEND(parser->arena, parser->text->lines, line);
    return true;
}

static char *trim(char *line)
{
    size_t length = strlen(line);
    while (length && strchr(BLANKS "\r", line[length - 1]))
        line[--length] = 0;
    line += byte_order_mark_size(line, strlen(line));
    return line + strspn(line, BLANKS);
}

static bool parse_lines(struct parser *parser, const char *path, char *rest, struct error *err)
{
    parser->text->ends_lines_in_crlf = strstr(rest, "\r\n");
    char line_end = strchr(rest, '\n') ? '\n' : '\r';
    for (size_t number = 1; rest; number++) {
        char *line = rest;
        rest = strchr(line, line_end);
        if (rest)
            *rest++ = 0;
        if (!parse_line(parser, trim(line), err))
            return FAIL_IN(err, "%s:%zu", path, number);
    }
    return true;
}

static bool check_is_text(struct bytes *file, struct error *err)
{
    if (!file->count)
        return true;
    if (is_lfs_pointer(file->items, file->count))
        return !find_git_marks(file->items, file->count, err);
    if (text_is_utf16(file) && !text_convert_from_utf16(file))
        return fail_as_foreign(err);
    return !memchr(file->items, 0, file->count) || fail_as_foreign(err);
}

bool sums_text_parse(struct arena *arena, const char *path, struct bytes *file,
                     struct sums_text *text, struct error *err)
{
    if (!check_is_text(file, err))
        return FAIL_IN(err, "%s", path);
    bytes_append(file, "", 1);
    struct parser parser = {.arena = arena, .text = text};
    if (!parse_lines(&parser, path, (char *)file->items, err))
        return false;
    if (parser.has_version || !text->has_conflict)
        return true;
    fail_as_foreign(err);
    return FAIL_IN(err, "%s", path);
}

/* A space at either end is escaped too, since editors trim those. */
static void print_name(struct byte_sink *out, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < length;) {
        struct character character = character_at(name + i, length - i);
        bool is_outer_space = name[i] == ' ' && (i == 0 || i + 1 == length);
        bool is_escaped =
            !character.is_valid || character.is_control || name[i] == '\\' || is_outer_space;
        for (size_t end = i + character.size; i < end; i++) {
            if (is_escaped)
                sink_format(out, "\\x%02x", (unsigned char)name[i]);
            else
                sink_append(out, name + i, 1);
        }
    }
}

static int compare_lines(const void *first, const void *second)
{
    const struct sum_line *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->sum.hash.digits, b->sum.hash.digits);
}

static bool lines_equal(const struct sum_line *a, const struct sum_line *b)
{
    return !strcmp(a->name, b->name) && picture_sums_equal(&a->sum, &b->sum);
}

void sums_text_print(struct sums_text *text, struct byte_sink *out)
{
    const char *line_end = text->ends_lines_in_crlf ? "\r\n" : "\n";
    if (text->lines.count)
        qsort(text->lines.items, text->lines.count, sizeof *text->lines.items, compare_lines);
    sink_format(out, SIGNATURE VERSION "%s", line_end);
    for (size_t i = 0; i < text->lines.count; i++) {
        const struct sum_line *line = &text->lines.items[i];
        if (i && lines_equal(line - 1, line))
            continue;
        sink_format(out, "%s %" PRId64 "x%" PRId64 " ", line->sum.hash.digits, line->sum.size.x,
                    line->sum.size.y);
        print_name(out, line->name);
        sink_text(out, line_end);
    }
}
