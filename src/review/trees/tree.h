/* tree.h: one side of a diff of many maps: a folder, a revision or the working tree. */
#pragma once

#include "files/git/pathspec.h"
#include "review/maps/pairing.h"

struct tree {
    const struct file_source *files; /* Its paths start from the tree's top. */
    /* Only the maps in this set count. If it is NULL, all do. */
    const struct path_set *selection;
    bool is_revision;
};

/* What these two make lasts as long as `arena`. */
bool trees_of_folders(struct arena *arena, const struct file_source *files,
                      const char *const folders[VERSION_COUNT], struct tree trees[VERSION_COUNT],
                      struct error *err);
/* Reads `revisions` and `paths` as `git diff` does. `files` must allow the whole repository. */
bool trees_of_revisions(struct arena *arena, const struct file_source *files, const char *revisions,
                        string_list paths, struct tree trees[VERSION_COUNT], struct error *err);
