#include "cli/options/path_arguments.h"

#include "base/names.h"
#include "files/locate.h"
#include "files/path.h"
#include "platform/traits.h"

#include <string.h>

static const char *typed_path(struct arena *arena, const char *typed)
{
    const char *path = path_from_native(arena, typed);
    system_trust_share_of(path);
    return path;
}

const char *option_value(struct arena *arena, const struct option_spec *spec, const char *typed)
{
    static const char *const paths[] = {"FILE", "DIR", "GLOB", "IMAGE", "IMAGE@X,Y[,Z]", NULL};
    if (!spec->value_name || name_find(paths, spec->value_name) < 0)
        return typed;
    return typed_path(arena, typed);
}

/* On Windows only * and ? are wildcards, since brackets are common in names. */
static const char *quote_brackets(struct arena *arena, const char *pattern)
{
    char *quoted = arena_allocate(arena, 2 * strlen(pattern) + 1, 1);
    for (char *out = quoted; *pattern; pattern++) {
        if (*pattern == '[')
            *out++ = '\\';
        *out++ = *pattern;
    }
    return quoted;
}

void add_operand(struct arena *arena, string_list *operands, const char *typed)
{
    const char *path = typed_path(arena, typed);
    string_list matches = {0};
    if (!SYSTEM_SHELL_EXPANDS_GLOBS && strpbrk(path, "*?"))
        matches = file_expand_glob(arena, quote_brackets(arena, path), GLOB_IGNORES_CASE);
    if (!matches.count)
        ARENA_APPEND(arena, *operands, path);
    for (size_t i = 0; i < matches.count; i++)
        ARENA_APPEND(arena, *operands, matches.items[i]);
}
