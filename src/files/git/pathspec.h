/* pathspec.h: which files the paths of a command line select, as git reads them: from the current
 * folder, and with globs and such forms as ":!drafts". */
#pragma once

#include "files/git/repository.h"

struct path_set;

/* Selects from a tree, or if that is NULL, from the working tree less the files that git ignores.
 * With no `paths`, it selects from the whole repository. Returns NULL on
 * failure. */
const struct path_set *pathspec_select(struct arena *arena, const struct repository *repository,
                                       const char *tree, string_list paths, struct error *err);
/* `path` starts from the top of the repository. It may lie in a submodule. */
bool path_set_has(const struct path_set *set, const char *path);
/* Whether git takes the file to be unchanged without looking, as one that a sparse checkout leaves
 * out. Such a file is not selected. */
bool path_set_is_sparse_at(const struct path_set *set, const char *path);
/* The paths that the set was selected by, each from the top of the repository. */
string_list path_set_named(struct arena *arena, const struct path_set *set);
