/* repository.h: the git repository round the current folder, and its revisions as file sources.
 * Nothing is checked out. Everything here lasts as long as the arena. */
#pragma once

#include "files/file_source.h"

struct repository {
    const char *git_folder;
    const char *top;    /* The working tree starts here. A bare repository has "". */
    const char *prefix; /* It leads from there to the current folder, and is "" or ends in '/'. */
    struct object_store *objects;
};

/* Returns NULL if there is no git or no repository. */
const struct repository *repository_open(struct arena *arena, struct error *err);

bool repository_has_commit(struct arena *arena, const char *revision);

/* Each is the id of a tree. */
struct revision_range {
    const char *before;
    const char *after; /* It is NULL for the working tree. */
};

/* Reads "A..B", "A...B", "A^!", "A^-", "A^-2" or "A" as `git diff` does. */
bool repository_resolve_range(struct arena *arena, const struct repository *repository,
                              const char *text, struct revision_range *range, struct error *err);

/* Returns the set of those `paths` that `pathspecs` select. Git reads the latter as for `git diff`:
 * from the current folder, and with globs and such forms as ":!drafts". The paths start from the
 * top, and may lie in submodules. Returns NULL on failure. */
const struct dictionary *repository_select(struct arena *arena, string_list pathspecs,
                                           string_list paths, const char *any_id,
                                           struct error *err);

/* The files of the tree `id`, by their paths from its top. Symbolic links and submodules are
 * followed, filters are applied, and Git LFS pointers give their files. A path that leads out of
 * the repository is not allowed. A file has one identity in all revisions, and its version follows
 * its content alone. Sizes are not known, and are 0. A path through a submodule that cannot be read
 * is not allowed either, and its status fails with EIO. */
const struct file_source *revision_files_new(struct arena *arena,
                                             const struct repository *repository, const char *id);
/* The same for the working tree. Names are spelled as git spells them, and what a sparse checkout
 * leaves out comes from the index. An unmodified file has the version that it has in a revision.
 * Returns NULL on failure. */
const struct file_source *
working_tree_files_new(struct arena *arena, const struct repository *repository, struct error *err);

/* These two take a source of either kind. The first starts to fetch a file ahead of need. */
void git_files_prefetch(const struct file_source *files, const char *path);
/* Whether git ignores the file. It can be read all the same. */
bool git_files_ignore(const struct file_source *files, const char *path);
