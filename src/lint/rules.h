/* rules.h: the rules of lint, which of them a run applies, and what they find.
 * man/tmrender-lint.1 describes each. */
#pragma once

#include "base/memory.h"
#include "geometry/geometry.h"

enum rule {
    RULE_UNREADABLE,
    RULE_MISSING_FILE,
    RULE_MISSING_TILE,
    RULE_ATLAS_RESIZED,
    RULE_OVERLAPPING_GIDS,
    RULE_DANGLING_OBJECT,
    RULE_DUPLICATE_ID,
    RULE_BROKEN_DOOR,
    RULE_MISSING_LAYER,
    RULE_BAD_VALUE,
    RULE_MISSING_PROPERTY_FILE,
    RULE_UNPORTABLE_PATH,
    RULE_OUTSIDE_MAP,
    RULE_MISSPELT_NAME,
    RULE_UNREACHABLE_MAP,
    RULE_EMPTY_WORLD,
    RULE_MALFORMED,
    RULE_UNKNOWN_CLASS,
    RULE_UNKNOWN_PROPERTY,
    RULE_DUPLICATE_LAYER,
    RULE_UNUSED_TILESET,
    RULE_COUNT
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

extern const struct rule_spec {
    const char *name;
    enum severity severity;
    bool is_off_by_default;
} rules[RULE_COUNT];

/* The names are in the order of the enum, and end with NULL. */
const char *const *rule_names(struct arena *arena);

enum rule_switch { SWITCH_DEFAULT, SWITCH_ON, SWITCH_OFF };

/* All zero is the default. */
struct lint_options {
    enum rule_switch switches[RULE_COUNT];
    string_list exempt_globs[RULE_COUNT]; /* They match the files and folders that a rule spares. */
    string_list required_layers;
    bool is_strict;
};

bool rule_is_on(const struct lint_options *options, enum rule rule);
bool rule_applies_to(const struct lint_options *options, enum rule rule, const char *file);

struct location {
    const char *file;
    int line;                    /* It is 1 for a whole file. */
    int64_t layer_id, object_id; /* Each is 0 if there is none. */
    int64_t tile_id;             /* It is -1 if there is none. */
    const struct position *cell; /* It may be NULL. */
};

struct problem {
    enum rule rule;
    struct location place;
    const char *message;
    /* These two let a problem be known again in another version of its file. The key says what is
     * wrong, with nothing that moving things would change. */
    const char *key;
    size_t count; /* It is how many cells or uses the problem stands for, or else 0. */
};

typedef LIST(struct problem) problem_list;
