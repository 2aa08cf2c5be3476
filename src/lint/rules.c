#include "lint/rules.h"

#include "base/glob.h"

#include <string.h>

const struct rule_spec rules[RULE_COUNT] = {
    [RULE_UNREADABLE] = {"unreadable", SEVERITY_ERROR, false},
    [RULE_MISSING_FILE] = {"missing-file", SEVERITY_ERROR, false},
    [RULE_MISSING_TILE] = {"missing-tile", SEVERITY_ERROR, false},
    [RULE_ATLAS_RESIZED] = {"atlas-resized", SEVERITY_ERROR, false},
    [RULE_OVERLAPPING_GIDS] = {"overlapping-gids", SEVERITY_ERROR, false},
    [RULE_DANGLING_OBJECT] = {"dangling-object", SEVERITY_ERROR, false},
    [RULE_DUPLICATE_ID] = {"duplicate-id", SEVERITY_ERROR, false},
    [RULE_BROKEN_DOOR] = {"broken-door", SEVERITY_ERROR, false},
    [RULE_MISSING_LAYER] = {"missing-layer", SEVERITY_ERROR, false},
    [RULE_BAD_VALUE] = {"bad-value", SEVERITY_ERROR, false},
    [RULE_MISSING_PROPERTY_FILE] = {"missing-property-file", SEVERITY_WARNING, false},
    [RULE_UNPORTABLE_PATH] = {"unportable-path", SEVERITY_WARNING, false},
    [RULE_OUTSIDE_MAP] = {"outside-map", SEVERITY_WARNING, false},
    [RULE_MISSPELT_NAME] = {"misspelt-name", SEVERITY_WARNING, false},
    [RULE_UNREACHABLE_MAP] = {"unreachable-map", SEVERITY_WARNING, false},
    [RULE_EMPTY_WORLD] = {"empty-world", SEVERITY_WARNING, false},
    [RULE_MALFORMED] = {"malformed", SEVERITY_WARNING, false},
    [RULE_UNKNOWN_CLASS] = {"unknown-class", SEVERITY_WARNING, true},
    [RULE_UNKNOWN_PROPERTY] = {"unknown-property", SEVERITY_WARNING, true},
    [RULE_DUPLICATE_LAYER] = {"duplicate-layer", SEVERITY_WARNING, true},
    [RULE_UNUSED_TILESET] = {"unused-tileset", SEVERITY_WARNING, true},
};

const char *const *rule_names(struct arena *arena)
{
    const char **names = arena_allocate(arena, RULE_COUNT + 1, sizeof *names);
    for (size_t i = 0; i < RULE_COUNT; i++)
        names[i] = rules[i].name;
    return names;
}

bool rule_is_on(const struct lint_options *options, enum rule rule)
{
    enum rule_switch choice = options->switches[rule];
    return choice == SWITCH_DEFAULT ? !rules[rule].is_off_by_default : choice == SWITCH_ON;
}

/* The glob may match the file or any folder on its path. */
static bool is_exempt(const char *glob, const char *file)
{
    struct arena scratch = {0};
    bool matches = glob_matches_path(glob, file, false);
    for (const char *slash = strchr(file, '/'); slash && !matches; slash = strchr(slash + 1, '/'))
        matches =
            glob_matches_path(glob, arena_substring(&scratch, file, (size_t)(slash - file)), true);
    arena_free(&scratch);
    return matches;
}

bool rule_applies_to(const struct lint_options *options, enum rule rule, const char *file)
{
    const string_list *globs = &options->exempt_globs[rule];
    for (size_t i = 0; i < globs->count; i++)
        if (is_exempt(globs->items[i], file))
            return false;
    return rule_is_on(options, rule);
}
