/* lint.h: finds what is broken in maps, worlds, tilesets and templates. It reads them with the
 * loader that rendering uses, and checks each file once, however many others name it. */
#pragma once

#include "batch/inputs.h"
#include "render/session.h"

/* The errors come first, and the rest are warnings. */
enum rule {
    RULE_UNREADABLE,
    RULE_MISSING_FILE,
    RULE_MISSING_TILE,
    RULE_ATLAS_RESIZED,
    RULE_DANGLING_OBJECT,
    RULE_MISSING_PROPERTY_FILE,
    RULE_UNPORTABLE_PATH,
    RULE_UNUSED_TILESET,
    RULE_OUTSIDE_MAP,
    RULE_MALFORMED,
    RULE_COUNT
};
/* These are in the order of the enum, and end with NULL. */
extern const char *const rule_names[];

static inline bool rule_is_error(enum rule rule)
{
    return rule <= RULE_DANGLING_OBJECT;
}

struct problem {
    const char *file;
    int line; /* It is 1 if the problem is the whole file's. */
    enum rule rule;
    const char *message;
};

typedef LIST(struct problem) problem_list;

struct lint_result {
    problem_list problems; /* These are sorted by file and line. */
    string_list files;     /* So are these: all the files of Tiled's that were checked or failed. */
};

/* `disabled` has the bit 1 << rule for each rule to leave out. The result belongs to `arena`. */
struct lint_result lint_inputs(struct arena *arena, const struct input_files *inputs,
                               const struct session_options *options, unsigned disabled);
