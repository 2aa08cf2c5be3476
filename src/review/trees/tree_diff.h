/* tree_diff.h: compares all the maps and worlds of two trees, each drawn with its own tree's files.
 * Any map may depend on any file, even on another map that serves as an image. So each is first
 * searched for the files that it names, and only those with one that differs are loaded whole. */
#pragma once

#include "batch/inputs.h"
#include "review/summary/pictures.h"
#include "review/trees/causes.h"

/* Each thread holds two scenes and a heap of its own, so no option may ask for more than this. */
enum { TREE_DIFF_MAX_THREADS = 8 };

struct tree_diff {
    struct tree trees[VERSION_COUNT];
    struct input_request search;    /* It has the rules of the search for maps, and no names. */
    struct session_options session; /* Its `files` give only what the options name. */
    struct diff_settings settings;
    struct report *report; /* It may be NULL. */
    bool finds_sites;      /* Without this, `sites` is NULL. */
    struct progress progress;
    /* Called for each map that is not unchanged, one at a time and in the order of their paths.
     * The entry is valid during the call, but for its sides, and has `pixels` and `changes`.
     * Those list nothing inside a map that only one tree can draw. */
    void (*take)(void *context, const struct report_entry *entry, const struct change_sites *sites);
    void *context;
};

/* A map that cannot be drawn is an entry, and no failure. Returns NULL on failure, and otherwise
 * what serves to load the maps again. That borrows `diff`, and lasts as long as `arena`. */
const struct tree_comparison *tree_diff_run(struct arena *arena, const struct tree_diff *diff,
                                            size_t *unchanged_count, struct error *err);
