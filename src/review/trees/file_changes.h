/* file_changes.h: which files differ between two trees. Each answer is worked out once, and from
 * versions alone where those agree. Any thread may ask. */
#pragma once

#include "base/digest.h"
#include "review/trees/tree.h"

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
