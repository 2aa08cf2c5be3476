/* lfs.h: the files that Git LFS keeps outside a repository's objects. One that has not been fetched
 * is downloaded by git-lfs into a temporary folder, so the repository stays as it is. Any thread
 * may use a store. */
#pragma once

#include "files/git/command.h"

struct lfs_store;

/* It lasts as long as `arena`, as do its downloads. `top` is the working tree, or "" for none. */
struct lfs_store *lfs_store_new(struct arena *arena, struct git_target target, const char *top);

/* If `content` is an LFS pointer, replaces it with the file that it stands for. Any other content
 * is left as it is. `path` is the file's, from the top of the repository. */
bool lfs_resolve(struct lfs_store *store, const char *path, struct bytes *content,
                 struct error *err);
