#include "batch/path_template.h"

#include "base/names.h"
#include "base/text.h"
#include "files/path.h"
#include "platform/traits.h"

#include <string.h>

/* Leaves room in a file name of 255 bytes for a second name and more. */
enum { MAX_NAME = 100 };

static const char *const placeholders[] = {"{name}", "{dir}",    "{path}", "{layer}", "{frame}",
                                           "{map}",  "{object}", "{x}",    "{y}",     NULL};

/* The length of the "{word}" that `text` starts with, or 0. */
static size_t word_length(const char *text)
{
    if (text[0] != '{')
        return 0;
    size_t letters = strspn(text + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return letters && text[letters + 1] == '}' ? letters + 2 : 0;
}

/* Steps over one literal character of a template, where a brace may be written twice. */
static const char *skip_literal(const char *text)
{
    return strncmp(text, "{{", 2) ? text + 1 : text + 2;
}

/* Returns PLACEHOLDER_COUNT if `text` starts with none. */
static enum placeholder placeholder_at(const char *text)
{
    int i = 0;
    while (placeholders[i] && !text_starts_with(text, placeholders[i]))
        i++;
    return (enum placeholder)i;
}

bool path_template_parse(const char *text, struct path_template *template, struct error *err)
{
    *template = (struct path_template){.text = text, .is_plain = true};
    for (const char *rest = text; *rest; rest = skip_literal(rest)) {
        if (!word_length(rest))
            continue;
        enum placeholder found = placeholder_at(rest);
        if (found == PLACEHOLDER_COUNT) {
            struct arena scratch = {0};
            error_set(err, "%s: %.*s is not one of %s; write {{ for a brace", text,
                      (int)word_length(rest), rest, name_alternatives(&scratch, placeholders));
            arena_free(&scratch);
            return false;
        }
        template->uses[found] = true;
        template->is_plain = false;
    }
    return true;
}

bool path_template_divides(const struct path_template *template)
{
    const bool *uses = template->uses;
    return uses[PLACEHOLDER_MAP] || uses[PLACEHOLDER_OBJECT] || uses[PLACEHOLDER_LAYER] ||
           uses[PLACEHOLDER_X];
}

const char *path_template_quote(struct arena *arena, const char *text)
{
    char *quoted = arena_allocate(arena, 2 * strlen(text) + 1, 1);
    for (char *out = quoted; *text; text++) {
        *out++ = *text;
        if (*text == '{')
            *out++ = '{';
    }
    return quoted;
}

const char *path_template_fill(struct arena *arena, const struct path_template *template,
                               const char *const values[PLACEHOLDER_COUNT])
{
    struct bytes path = {0};
    for (const char *rest = template->text; *rest;) {
        enum placeholder found = placeholder_at(rest);
        if (found == PLACEHOLDER_COUNT) {
            bytes_append(&path, rest, 1);
            rest = skip_literal(rest);
            continue;
        }
        bytes_append_text(&path, values[found]);
        rest += strlen(placeholders[found]);
        /* A folder with no name is left out, lest "{dir}/a.png" start at the root. */
        if (!path.count || path.items[path.count - 1] == '/')
            rest += strspn(rest, "/");
    }
    const char *filled = bytes_into_string(arena, &path);
    return template->is_plain || strcmp(filled, "-") != 0 ? filled : "./-";
}

const char *path_template_folder(struct arena *arena, const struct path_template *template)
{
    char *start = arena_allocate(arena, strlen(template->text) + 1, 1), *end = start;
    for (const char *rest = template->text; *rest && placeholder_at(rest) == PLACEHOLDER_COUNT;
         rest = skip_literal(rest))
        *end++ = *rest;
    return arena_substring(arena, start, (size_t)(path_name(start) - start));
}

struct matcher {
    const struct path_pattern *pattern;
    const char *path;
    bool is_partial; /* The path may end before the template does. */
};

static bool match_rest(const struct matcher *matcher, const char *template, const char *path);

/* Leaves out a folder with no name, as path_template_fill() does. */
static bool match_after_value(const struct matcher *matcher, const char *template, const char *path)
{
    if (path == matcher->path || path[-1] == '/')
        template += strspn(template, "/");
    return match_rest(matcher, template, path);
}

/* How much of the start of `path` could be a value of the placeholder. */
static size_t longest_value(enum placeholder placeholder, const char *path)
{
    if (placeholder == PLACEHOLDER_DIR || placeholder == PLACEHOLDER_PATH)
        return strlen(path);
    bool is_number = placeholder == PLACEHOLDER_FRAME || placeholder == PLACEHOLDER_X ||
                     placeholder == PLACEHOLDER_Y;
    return is_number ? strspn(path, "0123456789") : strcspn(path, "/");
}

/* `template` is what follows the placeholder. */
static bool match_value(const struct matcher *matcher, enum placeholder placeholder,
                        const char *template, const char *path)
{
    const struct path_pattern *pattern = matcher->pattern;
    const char *value = pattern->values[placeholder], *known = value;
    if (!known)
        known = placeholder == PLACEHOLDER_PATH && pattern->path_start ? pattern->path_start : "";
    for (; *known; known++, path++)
        if (*known != *path)
            return !*path && matcher->is_partial;
    if (value)
        return match_after_value(matcher, template, path);
    size_t longest = longest_value(placeholder, path);
    for (size_t length = placeholder == PLACEHOLDER_DIR ? 0 : 1; length <= longest; length++)
        if (match_after_value(matcher, template, path + length))
            return true;
    return !*path && matcher->is_partial;
}

static bool match_rest(const struct matcher *matcher, const char *template, const char *path)
{
    for (; *template; path++) {
        enum placeholder found = *template == '{' ? placeholder_at(template) : PLACEHOLDER_COUNT;
        if (found != PLACEHOLDER_COUNT)
            return match_value(matcher, found, template + strlen(placeholders[found]), path);
        if (*template != *path)
            return !*path && matcher->is_partial;
        template = skip_literal(template);
    }
    return !*path;
}

bool path_pattern_matches(const struct path_pattern *pattern, const char *path)
{
    return match_rest(&(struct matcher){pattern, path, false}, pattern->template->text, path);
}

bool path_pattern_enters(const struct path_pattern *pattern, const char *folder)
{
    return match_rest(&(struct matcher){pattern, folder, true}, pattern->template->text, folder);
}

const char *path_with_suffix(struct arena *arena, const char *path, const char *suffix)
{
    const char *dot = strrchr(path_name(path), '.');
    int length = (int)(dot ? (size_t)(dot - path) : strlen(path));
    return arena_format(arena, "%.*s%s%s", length, path, suffix, path + length);
}

/* Windows takes these for devices, whatever extension follows. */
static bool is_device_name(struct arena *arena, const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", NULL};
    static const char *const numbers[] = {"0", "1", "2", "3", "4", "5", "6",
                                          "7", "8", "9", "¹", "²", "³", NULL};
    size_t length = strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    const char *stem = name_fold_case(arena, arena_substring(arena, name, length));
    if (!strncmp(stem, "com", 3) || !strncmp(stem, "lpt", 3))
        return name_find(numbers, stem + 3) >= 0;
    return name_find(devices, stem) >= 0;
}

/* `name` is not empty. Windows would drop a last dot or space from it. */
static const char *name_for_windows(struct arena *arena, char *name)
{
    for (char *c = name; *c; c++)
        if (strchr(c[1] ? "<>:\"|?*" : "<>:\"|?*. ", *c))
            *c = '_';
    return is_device_name(arena, name) ? arena_format(arena, "_%s", name) : name;
}

const char *name_for_path(struct arena *arena, const char *name)
{
    size_t length = strnlen(name, MAX_NAME);
    while (length && (name[length] & 0xc0) == 0x80) /* That byte is within a UTF-8 character. */
        length--;
    char *safe = length ? arena_substring(arena, name, length) : arena_string(arena, "unnamed");
    for (char *c = safe; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\\x7f", *c) || (c == safe && *c == '.'))
            *c = '_';
    return SYSTEM_HAS_WINDOWS_NAMES ? name_for_windows(arena, safe) : safe;
}
