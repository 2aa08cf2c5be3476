#include "batch/freshness/make_rules.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "files/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define CONTINUATION " \\\n  "
#define CONDITION_START "$(if $(filter-out "

/* Make has no quoting for these, so they become its wildcard, which finds the same file. */
static bool needs_wildcard(const char *path, const char *c)
{
    if ((unsigned char)*c < ' ' || strchr("\x7f;=|\\*?[", *c))
        return true;
    bool is_first = c == path, is_last = !c[1];
    return (is_first && *c == '~') || (is_last && strchr("& ", *c));
}

static void append_name(struct bytes *out, const char *path, bool is_target)
{
    for (const char *c = path; *c; c++) {
        if (needs_wildcard(path, c)) {
            bytes_append(out, "?", 1);
            continue;
        }
        if (*c == '$')
            bytes_append(out, "$", 1);
        else if (strchr(" #:", *c) || (*c == '%' && is_target))
            bytes_append(out, "\\", 1);
        bytes_append(out, c, 1);
    }
}

/* A rule for .IGNORE, .SILENT or the like would change how make works. */
static bool is_special_target(const char *path)
{
    path = path_skip_current_folder(path);
    return path[0] == '.' && isupper((unsigned char)path[1]);
}

/* Make takes "a(b)" for a member of an archive, however it is written. */
static bool make_can_name(const char *path)
{
    return path[strlen(path) - 1] != ')';
}

static void append_prerequisite(struct bytes *out, const char *path)
{
    /* A bare word could be taken for a directive, such as "export". */
    if (!strpbrk(path, "./"))
        bytes_append_text(out, "./");
    append_name(out, path, false);
}

/* Whether the character means nothing to make, even among the arguments of a function. */
static bool is_plain_character(char c)
{
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c) || strchr("./_-+@", c);
}

static bool is_plain(const char *name)
{
    for (; *name; name++)
        if (!is_plain_character(*name))
            return false;
    return true;
}

/* Returns NULL if a name that the condition needs is not plain. */
static const char *format_condition(struct arena *arena, const struct make_condition *condition)
{
    char *start = arena_string(arena, condition->start);
    for (char *c = start; *c; c++)
        if (!is_plain_character(*c))
            *c = '?';
    struct bytes present = {0};
    const char *globs = "";
    bool all_plain = is_plain(condition->folder);
    for (const char *const *end = condition->globs; *end; end++) {
        const char *pattern = arena_format(arena, "%s%s", start, *end);
        globs = arena_format(arena, "%s %s", globs, pattern);
        string_list found = file_expand_glob(arena, pattern, GLOB_KEEPS_CASE);
        for (size_t i = 0; i < found.count; i++) {
            all_plain = all_plain && is_plain(found.items[i]);
            bytes_append_text(&present, found.items[i]);
            bytes_append_text(&present, " ");
        }
    }
    const char *names = bytes_into_string(arena, &present);
    if (!all_plain)
        return NULL;
    return arena_format(arena, CONDITION_START "%s,$(wildcard%s)),%s)", names, globs,
                        condition->folder);
}

struct printer {
    struct bytes out;
    struct arena arena;
    struct dictionary
        *last_rules;           /* It has the rule in which each prerequisite was last printed. */
    string_list prerequisites; /* They are those of all the rules, each once. */
    const char *separator;     /* It goes before the next prerequisite. */
};

static void print_separator(struct printer *printer)
{
    bytes_append_text(&printer->out, printer->separator);
    printer->separator = CONTINUATION;
}

static void print_prerequisite(struct printer *printer, const struct make_rule *rule,
                               const char *path)
{
    /* In its place stands a name that no file has, so that the target is made every time. */
    if (!make_can_name(path))
        path = path_join(&printer->arena, path, ".");
    const void **last = (const void **)dictionary_slot(printer->last_rules, path, strlen(path));
    if (*last == rule)
        return;
    if (!*last)
        ARENA_APPEND(&printer->arena, printer->prerequisites, path);
    *last = rule;
    print_separator(printer);
    append_prerequisite(&printer->out, path);
}

/* Returns false if make can have a rule for none of them. */
static bool print_targets(struct bytes *out, const char *const *targets, size_t count)
{
    size_t start = out->count;
    for (size_t i = 0; i < count; i++) {
        if (is_special_target(targets[i]) || !make_can_name(targets[i]))
            continue;
        if (out->count > start)
            bytes_append_text(out, CONTINUATION);
        append_name(out, targets[i], true);
    }
    if (out->count == start)
        return false;
    bytes_append_text(out, ":");
    return true;
}

static void print_rule(struct printer *printer, const struct make_rule *rule)
{
    if (!print_targets(&printer->out, rule->targets.items, rule->targets.count))
        return;
    printer->separator = " ";
    for (size_t i = 0; i < rule->prerequisites.count; i++)
        print_prerequisite(printer, rule, rule->prerequisites.items[i]);
    for (size_t i = 0; i < rule->conditions.count; i++) {
        struct arena scratch = {0};
        const char *text = format_condition(&scratch, &rule->conditions.items[i]);
        if (text) {
            print_separator(printer);
            bytes_append_text(&printer->out, text);
        } else {
            print_prerequisite(printer, rule, rule->conditions.items[i].folder);
        }
        arena_free(&scratch);
    }
    bytes_append_text(&printer->out, "\n");
}

struct bytes make_rules_print(const struct make_rule *rules, size_t count)
{
    struct printer printer = {0};
    printer.last_rules = dictionary_new(&printer.arena);
    for (size_t i = 0; i < count; i++)
        print_rule(&printer, &rules[i]);
    for (size_t i = 0; i < printer.prerequisites.count; i++)
        if (print_targets(&printer.out, &printer.prerequisites.items[i], 1))
            bytes_append_text(&printer.out, "\n");
    arena_free(&printer.arena);
    return printer.out;
}

struct recognizer {
    struct arena arena;
    bool (*is_image)(const void *context, const char *name);
    const void *context;
    bool is_past_colon; /* The targets of the current rule are over. */
    struct dictionary
        *prerequisites;   /* Each has a flag that is set once its empty rule has come. */
    size_t awaited_count; /* So many empty rules have yet to come. */
};

/* Moves `text` past a name, and returns that unquoted and less any "./" before it. */
static const char *read_name(struct arena *arena, const char **text)
{
    char *name = arena_allocate(arena, strlen(*text) + 1, 1), *end = name;
    const char *c = *text;
    while (*c && !strchr(" :#=;|\t\n", *c)) {
        if ((*c == '\\' || *c == '$') && c[1])
            c++;
        *end++ = *c;
        c++;
    }
    *text = c;
    return strncmp(name, "./", 2) ? name : name + 2;
}

static bool take_target(struct recognizer *recognizer, const char *name, bool rule_is_empty)
{
    bool *has_rule = dictionary_find(recognizer->prerequisites, name, strlen(name));
    if (!has_rule || !rule_is_empty)
        return recognizer->is_image(recognizer->context, name);
    if (!*has_rule)
        recognizer->awaited_count--;
    *has_rule = true;
    return true;
}

static void take_prerequisite(struct recognizer *recognizer, const char *name)
{
    void **has_rule = dictionary_slot(recognizer->prerequisites, name, strlen(name));
    if (*has_rule || is_special_target(name))
        return;
    *has_rule = ARENA_NEW(&recognizer->arena, bool);
    recognizer->awaited_count++;
}

/* A line has a target, a prerequisite, or one of each. */
static bool take_line(struct recognizer *recognizer, struct arena *scratch, const char *line)
{
    if (!recognizer->is_past_colon) {
        const char *target = read_name(scratch, &line);
        bool rule_is_empty = !strcmp(line, ":\n");
        if (!take_target(recognizer, target, rule_is_empty))
            return false;
        if (strncmp(line, ": ", 2) != 0)
            return rule_is_empty || !strcmp(line, " \\\n");
        line += 2;
    }
    if (text_starts_with(line, CONDITION_START))
        line = strrchr(line, ')') ? strrchr(line, ')') + 1 : line;
    else
        take_prerequisite(recognizer, read_name(scratch, &line));
    recognizer->is_past_colon = !strcmp(line, " \\\n");
    return recognizer->is_past_colon || !strcmp(line, "\n");
}

bool make_rules_are_ours(const char *path, bool (*is_image)(const void *context, const char *name),
                         const void *context)
{
    struct error ignored;
    struct bytes file = {0};
    bool is_ours = file_read_whole(&disk_files, path, &file, &ignored);
    struct recognizer recognizer = {.is_image = is_image, .context = context};
    recognizer.prerequisites = dictionary_new(&recognizer.arena);
    for (size_t start = 0; is_ours && start < file.count;) {
        const char *rest = (const char *)file.items + start;
        const char *newline = memchr(rest, '\n', file.count - start);
        size_t length = newline ? (size_t)(newline + 1 - rest) : file.count - start;
        struct arena scratch = {0};
        const char *line = arena_substring(&scratch, rest, length);
        is_ours = take_line(&recognizer, &scratch, line + strspn(line, " "));
        arena_free(&scratch);
        start += length;
    }
    is_ours = is_ours && !recognizer.awaited_count;
    free(file.items);
    arena_free(&recognizer.arena);
    return is_ours;
}
