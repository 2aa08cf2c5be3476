#include "review/sums/sums.h"

#include "base/character.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "files/git_marks.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "files/text/utf16.h"
#include "platform/threads.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "# tmrender sums "
#define VERSION "1"
#define NOT_SUMS "this is not a file of sums, which starts with '" SIGNATURE VERSION "'"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BLANKS " \t"

struct sums_text {
    LIST(struct sum_line) lines; /* A merge may have left several for one name. */
    bool has_conflict;           /* The lines of both its sides are listed. */
    bool ends_lines_in_crlf, has_version;
    bool
        is_in_base; /* The last line is in the part of a conflict that shows the common ancestor. */
};

struct sums_file {
    const char *path;
    struct dictionary *stored; /* It finds a sum_line by its name. */
    string_list names;

    struct mutex lock; /* It guards all that follows. */
    struct arena *arena;
    struct dictionary *changed; /* It has the names of the lines that are replaced or deleted. */
    LIST(struct sum_line) new_lines;
    bool needs_saving;
};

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

static bool read_sum_line(struct arena *arena, const char *text, struct sum_line *line)
{
    char *digits = line->sum.hash.digits, width[19], height[19];
    int name_start = 0;
    sscanf(text, "%32[" HEX_DIGITS "]%*[" BLANKS "]%18[0-9]x%18[0-9]%*[" BLANKS "]%n", digits,
           width, height, &name_start);
    if (!name_start || strlen(digits) != sizeof line->sum.hash.digits - 1)
        return false;
    for (; *digits; digits++)
        *digits = (char)tolower((unsigned char)*digits);
    line->sum.size = (struct position){strtoll(width, NULL, 10), strtoll(height, NULL, 10)};
    line->name = unescape_name(arena, text + name_start);
    return line->name;
}

static bool is_conflict_marker(const char *line)
{
    return text_starts_with(line, "<<<<<<<") || text_starts_with(line, "|||||||") ||
           text_starts_with(line, "=======") || text_starts_with(line, ">>>>>>>");
}

/* The version line may come again, as it does where files have been joined. */
static bool parse_line(struct arena *arena, struct sums_text *sums, const char *text,
                       struct error *err)
{
    if (is_conflict_marker(text)) {
        sums->has_conflict = true;
        sums->is_in_base = text[0] == '|';
        return true;
    }
    if (!text[0] || sums->is_in_base)
        return true;
    if (text_starts_with(text, SIGNATURE)) {
        const char *version = text + strlen(SIGNATURE);
        sums->has_version = true;
        return !strcmp(version, VERSION) ||
               FAIL(err, "these sums are of version %.20s, which needs a later tmrender", version);
    }
    if (!sums->has_version)
        return FAIL(err, NOT_SUMS);
    struct sum_line line = {0};
    if (!read_sum_line(arena, text, &line))
        return FAIL(err, "expected 32 hexadecimal digits, WIDTHxHEIGHT and a name, not '%.80s'",
                    text);
    ARENA_APPEND(arena, sums->lines, line);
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

/* Returns the file as UTF-8, which is empty if there is no such file, or NULL on failure. */
static char *read_file(struct arena *arena, const char *path, struct error *err)
{
    struct bytes file = {0};
    bool is_absent = strcmp(path, "-") != 0 && file_is_absent(&disk_files, path);
    bool is_read = is_absent || file_read_input(&disk_files, path, &file, err);
    if (is_read && is_lfs_pointer(file.items, file.count)) {
        find_git_marks(file.items, file.count, err);
        is_read = FAIL_IN(err, "%s", path);
    }
    bool is_text = !text_is_utf16(&file) || text_convert_from_utf16(&file);
    size_t size = file.count;
    char *text = bytes_into_string(arena, &file);
    if (is_read && (!is_text || strlen(text) < size))
        is_read = FAIL(err, "%s: " NOT_SUMS, path);
    return is_read ? text : NULL;
}

/* `text` starts zeroed. */
static bool read_text(struct arena *arena, const char *path, struct sums_text *text,
                      struct error *err)
{
    char *rest = read_file(arena, path, err);
    if (!rest)
        return false;
    text->ends_lines_in_crlf = strstr(rest, "\r\n");
    const char *line_end = strchr(rest, '\n') ? "\n" : "\r";
    for (size_t number = 1; rest; number++)
        if (!parse_line(arena, text, trim(take_field(&rest, line_end)), err))
            return FAIL_IN(err, "%s:%zu", path, number);
    return text->has_version || !text->has_conflict || FAIL(err, "%s: " NOT_SUMS, path);
}

struct sums_file *sums_file_read(struct arena *arena, const char *path, bool to_be_updated,
                                 struct error *err)
{
    struct sums_text text = {0};
    if (!read_text(arena, path, &text, err))
        return NULL;
    if (text.has_conflict && !to_be_updated) {
        error_set(err, "%s: the file has an unresolved merge conflict (<<<<<<<)", path);
        error_classify(err, ERROR_SUMS_IN_CONFLICT);
        return NULL;
    }
    struct sums_file *file = ARENA_NEW(arena, struct sums_file);
    *file = (struct sums_file){path, dictionary_new(arena), .lock = MUTEX_INITIALIZER,
                               .arena = arena_child(arena)};
    file->changed = dictionary_new(file->arena);
    file->needs_saving = text.has_conflict || !text.lines.count;
    for (size_t i = 0; i < text.lines.count; i++) {
        struct sum_line *line = &text.lines.items[i];
        struct sum_line **first = dictionary_text_slot(file->stored, line->name);
        if (!*first) {
            *first = line;
            ARENA_APPEND(file->arena, file->names, line->name);
        }
        (*first)->is_disputed |= !picture_sums_equal(&(*first)->sum, &line->sum);
    }
    return file;
}

const struct sum_line *sums_file_find(const struct sums_file *file, const char *name)
{
    struct arena scratch = {0};
    name = name_compose(&scratch, name);
    const struct sum_line *stored = dictionary_get(file->stored, name);
    arena_free(&scratch);
    return stored;
}

const string_list *sums_file_names(const struct sums_file *file)
{
    return &file->names;
}

void sums_file_change(struct sums_file *file, const char *name, const struct picture_sum *sum)
{
    mutex_lock(&file->lock);
    name = name_compose(file->arena, name);
    dictionary_add_key(file->changed, name);
    if (sum)
        ARENA_APPEND(file->arena, file->new_lines, (struct sum_line){name, .sum = *sum});
    file->needs_saving = true;
    mutex_unlock(&file->lock);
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

/* Prints the file as it is now, with the run's changes. The lines are sorted, and each comes once.
 */
static bool print_text(struct sums_file *file, struct byte_sink *out, struct error *err)
{
    struct sums_text text = {0};
    if (!read_text(file->arena, file->path, &text, err))
        return false;
    for (size_t i = 0; i < text.lines.count; i++) {
        struct sum_line line = text.lines.items[i];
        if (!dictionary_get(file->changed, line.name))
            ARENA_APPEND(file->arena, file->new_lines, line);
    }
    const char *line_end = text.ends_lines_in_crlf ? "\r\n" : "\n";
    LIST_SORT(file->new_lines, compare_lines);
    sink_format(out, SIGNATURE VERSION "%s", line_end);
    for (size_t i = 0; i < file->new_lines.count; i++) {
        const struct sum_line *line = &file->new_lines.items[i];
        if (i && !strcmp(line[-1].name, line->name) &&
            picture_sums_equal(&line[-1].sum, &line->sum))
            continue;
        sink_format(out, "%s %" PRId64 "x%" PRId64 " ", line->sum.hash.digits, line->sum.size.x,
                    line->sum.size.y);
        print_name(out, line->name);
        sink_text(out, line_end);
    }
    return true;
}

bool sums_file_save(struct sums_file *file, struct error *err)
{
    if (!file->needs_saving)
        return true;
    struct output_file *output = output_file_open(file->path, err);
    if (!output)
        return false;
    const char *destination = output_file_destination(file->arena, file->path);
    intptr_t lock;
    if (!folder_lock_take(path_folder(file->arena, destination), &lock)) {
        error_set(err, "%s: cannot lock its folder: %s", file->path, strerror(errno));
        return output_file_finish(output, false, err);
    }
    bool is_whole = print_text(file, output_file_sink(output), err);
    bool saved = output_file_finish(output, is_whole, err);
    folder_lock_release(lock);
    return saved;
}
