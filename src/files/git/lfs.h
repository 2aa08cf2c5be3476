/* lfs.h: the files that Git LFS keeps outside a repository's objects. One that has not been fetched
 * is downloaded by git-lfs into a temporary folder, so the repository stays as it is. Any thread
 * may use a store. */
#pragma once

#include "files/git/command.h"
#include "platform/temporary_file.h"
#include "platform/threads.h"

/* It starts zeroed but for the first four members, and its downloads last as long as its arena. */
struct lfs_store {
    struct git_target target;
    const char *top;     /* It is the working tree, or "" for none. */
    struct arena *arena; /* It is the store's alone. */
    struct mutex lock;   /* It guards the arena, and all that follows. */
    const char *storage; /* The repository keeps its files here. It is found when first needed. */

    /* The first download sets the rest. */
    struct dictionary
        *complaints; /* For each id that git-lfs was asked for, it has its complaint, or "". */
    struct temporary_folder downloads;
    const char *download_option; /* This setting for git makes git-lfs write to `downloads`. */
    const char *start_folder;    /* git-lfs runs here. */
};

/* If `content` is an LFS pointer, replaces it with the file that it stands for. Any other content
 * is left as it is. `path` is the file's, from the top of the repository. */
bool lfs_resolve(struct lfs_store *store, const char *path, struct bytes *content,
                 struct error *err);
