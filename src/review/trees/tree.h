/* tree.h: one side of a diff of many maps: a folder, a revision or the working tree. */
#pragma once

#include "files/git/repository.h"
#include "review/maps/pairing.h"

struct tree {
    const struct file_source *files; /* Its paths start from the tree's top. */
    /* A folder has none of the rest. */
    const struct repository *repository;
    const char *id;        /* It is NULL for the working tree. */
    string_list pathspecs; /* If there are any, only the maps that they select count. */
};

/* What these two make lasts as long as `arena`. */
bool trees_of_folders(struct arena *arena, const struct file_source *files,
                      const char *const folders[VERSION_COUNT], struct tree trees[VERSION_COUNT],
                      struct error *err);
/* Reads `revisions` and `paths` as `git diff` does. `files` must allow the whole repository. */
bool trees_of_revisions(struct arena *arena, const struct file_source *files, const char *revisions,
                        string_list paths, struct tree trees[VERSION_COUNT], struct error *err);

/* For a tree of a repository: turns a path that the user typed into one from the top, which is
 * itself "". Returns NULL if it leads out of the repository. */
const char *tree_path_of(struct arena *arena, const struct tree *tree, const char *typed);
