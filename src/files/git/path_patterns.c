#include "files/git/path_patterns.h"

#include "base/glob.h"
#include "base/names.h"
#include "files/git/command.h"
#include "files/path.h"

#include <string.h>

struct pattern {
    const char *text;
    bool is_from_top, excludes, is_literal, ignores_case;
    enum glob_mode mode;
};

struct path_patterns {
    LIST(struct pattern) list; /* Each text starts from the top, which is itself "". */
    bool only_excludes;
};

static void take_magic_word(struct pattern *pattern, const char *word)
{
    pattern->is_from_top |= !strcmp(word, "top");
    pattern->excludes |= !strcmp(word, "exclude");
    pattern->is_literal |= !strcmp(word, "literal");
    pattern->ignores_case |= !strcmp(word, "icase");
    if (!strcmp(word, "glob"))
        pattern->mode = GLOB_PATH;
}

/* Git's "magic" has a long form, as in ":(top,exclude)drafts", and a short one, ":/!drafts". */
static struct pattern parse_pattern(struct arena *arena, const char *path)
{
    struct pattern pattern = {.text = path, .mode = GLOB_ANY_TEXT};
    const char *end = strchr(path, ')');
    if (!strncmp(path, ":(", 2) && end) {
        char *words = arena_substring(arena, path + 2, (size_t)(end - path - 2));
        while (words)
            take_magic_word(&pattern, take_field(&words, ","));
        pattern.text = end + 1;
    } else if (path[0] == ':') {
        for (path++; *path && strchr("/!^", *path); path++)
            take_magic_word(&pattern, *path == '/' ? "top" : "exclude");
        pattern.text = path + (*path == ':');
    }
    return pattern;
}

static bool is_at_or_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return false;
    return !length || !path[length] || path[length] == '/';
}

/* `start` is the folder that a relative `path` starts from. */
static const char *path_from_top(struct arena *arena, const struct repository *repository,
                                 const char *start, const char *path)
{
    if (repository->top && is_at_or_below(path, repository->top))
        return path_kept_inside(arena, path + strlen(repository->top));
    return path_kept_inside(arena, path_join(arena, start, path));
}

const struct path_patterns *path_patterns_read(struct arena *arena,
                                               const struct repository *repository,
                                               string_list paths, struct error *err)
{
    const char *current = git_ask(arena, NULL, GIT_WORDS("rev-parse", "--show-prefix"), err);
    if (!current)
        return NULL;
    struct path_patterns *patterns = ARENA_NEW(arena, struct path_patterns);
    patterns->only_excludes = true;
    for (size_t i = 0; i < paths.count; i++) {
        struct pattern pattern = parse_pattern(arena, paths.items[i]);
        const char *start = pattern.is_from_top ? "" : current;
        pattern.text = path_from_top(arena, repository, start, pattern.text);
        if (pattern.ignores_case)
            pattern.text = name_fold_case(arena, pattern.text);
        patterns->only_excludes &= pattern.excludes;
        ARENA_APPEND(arena, patterns->list, pattern);
    }
    return patterns;
}

static bool pattern_matches(const struct pattern *pattern, const char *path)
{
    struct arena scratch = {0};
    if (pattern->ignores_case)
        path = name_fold_case(&scratch, path);
    bool matches = is_at_or_below(path, pattern->text);
    if (!pattern->is_literal)
        matches |= glob_matches(pattern->text, path, pattern->mode);
    arena_free(&scratch);
    return matches;
}

bool path_patterns_select(const struct path_patterns *patterns, const char *path)
{
    bool is_selected = patterns->only_excludes;
    for (size_t i = 0; i < patterns->list.count; i++) {
        const struct pattern *pattern = &patterns->list.items[i];
        if (!pattern_matches(pattern, path))
            continue;
        if (pattern->excludes)
            return false;
        is_selected = true;
    }
    return is_selected;
}

bool path_patterns_lead_into(const struct path_patterns *patterns, const char *folder)
{
    for (size_t i = 0; i < patterns->list.count; i++) {
        const struct pattern *pattern = &patterns->list.items[i];
        bool is_below = is_at_or_below(pattern->text, folder) && pattern->text[strlen(folder)];
        if (is_below && !pattern->excludes)
            return true;
    }
    return false;
}

string_list path_patterns_named(struct arena *arena, const struct path_patterns *patterns)
{
    string_list named = {0};
    for (size_t i = 0; i < patterns->list.count; i++)
        if (!patterns->list.items[i].excludes)
            ARENA_APPEND(arena, named, patterns->list.items[i].text);
    return named;
}
