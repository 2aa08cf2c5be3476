/* tree.h: one side of a diff of many maps: a folder, a revision or the working tree. It also
 * tells which files differ between two of them. */
#pragma once

#include "base/digest.h"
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

/* Each answer is worked out once, and from versions alone where those agree. Any thread may ask. */
struct file_changes;

/* It borrows the trees, and lasts as long as `arena`. */
struct file_changes *file_changes_new(struct arena *arena, const struct tree trees[VERSION_COUNT]);
/* Whether a map that names `path` could get anything else from one tree than from the other. So a
 * file differs if it appears, vanishes or cannot be read. */
bool file_differs(struct file_changes *changes, const char *path);
/* Whether a file is the same in both trees, as are all that it leads to. It only searches XML for
 * references, which is far quicker than loading that, and says no wherever it cannot be sure. */
bool file_is_surely_unaffected(struct file_changes *changes, const char *path);

/* Whether two files, one in each tree, have other content or cannot be read. */
bool file_contents_differ(const struct tree trees[VERSION_COUNT],
                          const char *const paths[VERSION_COUNT]);
/* Does what file_locate() does in one tree, but is quick for many absent files of one folder. */
const char *file_changes_locate(struct arena *arena, struct file_changes *changes,
                                enum version version, const char *path);

/* The line ends of Tiled's files do not count, since git may convert them. Returns false if the
 * file cannot be read. */
bool file_digest(const struct file_source *files, const char *path, struct digest *digest);
/* Whether the tree has the file but cannot give its content, as with an unresolved Git LFS pointer.
 * Nothing is then known of the maps that need it. */
bool file_is_unavailable(const struct file_source *files, const char *path);
