#include "batch/freshness/make_rules.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/path.h"

#include <ctype.h>
#include <string.h>

#define CONTINUATION " \\\n  "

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

struct printer {
    struct bytes out;
    struct arena arena;
    /* It has the rule in which each prerequisite was last printed. */
    struct dictionary *last_rules;
    string_list prerequisites; /* They are those of all the rules, each once. */
    const char *separator;     /* It goes before the next prerequisite. */
};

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
    bytes_append_text(&printer->out, printer->separator);
    printer->separator = CONTINUATION;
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

static bool has_only_bare_rules(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '\\' && c[1])
            c++;
        else if (strchr("\t#=;|", *c) || text_starts_with(c, "\n\n"))
            return false;
    }
    return true;
}

/* The last rule is the empty one of a prerequisite, unless there are none. */
static bool ends_in_empty_rule(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length < 2 || strcmp(text + length - 2, ":\n") != 0)
        return false;
    const char *line = text + length - 2;
    while (line > text && line[-1] != '\n')
        line--;
    const char *name = arena_substring(arena, line, strcspn(line, "\\:"));
    return strstr(text, name) < line || !strstr(text, ": ");
}

const char *make_rules_first_target(struct arena *arena, const char *text)
{
    if (!has_only_bare_rules(text) || !ends_in_empty_rule(arena, text))
        return NULL;
    struct bytes name = {0};
    for (const char *c = text; *c && !strchr(" :", *c); c++) {
        if (*c == '\\' || *c == '$')
            c++;
        bytes_append(&name, c, 1);
    }
    return bytes_into_string(arena, &name);
}
