/* tree_diff.h: compares all the maps and worlds of two trees, each drawn with its own tree's files.
 * Any map may depend on any file, even on another map that serves as an image. So each is first
 * read without its cells, and only those that name a file that differs are loaded whole. */
#pragma once

#include "batch/inputs.h"
#include "review/operand.h"
#include "review/trees/tree.h"

/* Each thread holds two scenes and a heap of its own, so no option may ask for more than this. */
enum { TREE_DIFF_MAX_THREADS = 8 };

struct tree_diff {
    struct tree trees[VERSION_COUNT];
    struct input_request search;    /* It has the rules of the search for maps, and no names. */
    struct session_options session; /* Its `files` give only what the options name. */
    struct diff_settings settings;
    struct report *report; /* It may be NULL. */
    struct progress progress;
    /* Called for each map that is not unchanged, one at a time and in the order of their paths.
     * The entry has no sides, always has `pixels` and `changes`, and is valid during the call.
     * Those list nothing inside a map that only one tree can draw. */
    void (*take)(void *context, const struct report_entry *entry);
    void *context;
};

/* A map that cannot be drawn is an entry, and no failure. */
bool tree_diff_run(const struct tree_diff *diff, size_t *unchanged_count, struct error *err);
