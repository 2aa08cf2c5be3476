/* inputs.h: the files that a run's operands, folders and list stand for, in a fixed order. */
#pragma once

#include "cli/options/options.h"

struct input_file {
    const char *path;
    const char *folder;  /* its own, below the folder that was searched; else "" */
    const char *failure; /* of a folder that gave nothing */
    bool may_be_foreign; /* found by a search, under an extension that other programs use too */
};

struct input_files {
    LIST(struct input_file) list;
    string_list searched_folders;
    LIST(struct input_file) worlds; /* that a search saw; it does not take them as inputs */
};

/* Everything is allocated in `arena`. A file that is named twice is listed once. */
bool inputs_gather(struct arena *arena, const struct options *options, const char *const *operands,
                   size_t operand_count, struct input_files *inputs, struct error *err);
