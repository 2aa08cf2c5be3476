/* repository.h: the git repository round the current folder, and its revisions as file sources.
 * Nothing is checked out. Everything here lasts as long as the arena. */
#pragma once

#include "files/file_source.h"

#define OUTSIDE_REPOSITORY "it is outside the repository, so no revision holds it"

struct repository {
    const char *git_folder;
    const char *top; /* The working tree starts here. A bare repository has NULL. */
    struct object_store *objects;
};

/* Returns NULL if there is no git or no repository. */
const struct repository *repository_open(struct arena *arena, struct error *err);

bool repository_has_commit(struct arena *arena, const struct repository *repository,
                           const char *revision);

/* Each is the id of a tree. */
struct revision_range {
    const char *before;
    const char *after; /* It is NULL for the working tree. */
};

/* Reads "A..B", "A...B" or "A" as `git diff` does. */
bool repository_resolve_range(struct arena *arena, const struct repository *repository,
                              const char *text, struct revision_range *range, struct error *err);

/* The files of one tree, by their paths from its top. Symbolic links and submodules are followed,
 * and Git LFS pointers give their files. A path that leads out of the repository is not allowed.
 * A file has one identity in all revisions, and its version follows its content alone. Sizes are
 * not known, and are 0. A path through a submodule that cannot be read is not allowed either, and
 * its status fails with EIO. */
const struct file_source *revision_files_new(struct arena *arena,
                                             const struct repository *repository, const char *tree);
/* Starts to fetch a file of such a source, which the caller will soon read. */
void revision_files_prefetch(const struct file_source *files, const char *path);
/* The working tree, by the same paths and within the same bounds. Returns NULL on failure. */
const struct file_source *
working_tree_files_new(struct arena *arena, const struct repository *repository, struct error *err);
