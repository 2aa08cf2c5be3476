/* entries.h: the tree of entries behind the file sources of repository.h. A revision's entries come
 * from git's objects, and the working tree's from the index and the disk. */
#pragma once

#include "files/git/repository.h"
#include "platform/threads.h"

/* A repository or one of its submodules. */
struct module {
    const char *path; /* It is "" for the repository, and otherwise ends in a slash. */
    const char *git_folder;
    struct object_store *objects;
};

struct entry {
    const char *path; /* It starts from the top of the outermost repository. */
    enum file_type type;
    bool is_submodule;
    const char *id;        /* It is NULL unless git is known to hold this content. */
    const char *disk_path; /* It is NULL unless the entry is in the working tree. */
    uint64_t disk_version; /* It serves if there is no id. */
    struct entry *parent, *first_child, *next;
    const struct module *module; /* This stores it, or an opened submodule's files. */

    /* These serve the working tree. */
    bool is_missing;  /* Git lists it, but it has not been found on the disk. */
    bool is_sparse;   /* It is, or holds, a file that git does not expect on the disk. */
    bool is_ignored;  /* Git passed it over. */
    bool is_unlisted; /* Git was not asked about what it holds, as with a submodule. */

    /* These are set when a folder is first looked into, or a link is first followed. */
    bool is_loaded;
    const char *link_target;
    const char *failure; /* It tells why that could not be done. */
    int failure_code;    /* This is the errno for it. */
};

struct entry_tree {
    const struct repository *repository;
    /* Finds the entries of a folder on the disk. On failure, errno gives the cause. */
    bool (*load_disk_folder)(struct entry_tree *tree, struct entry *folder);
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *entries; /* It finds them by path. */
    struct entry top;
};

/* Sets up a zeroed tree that lasts as long as `arena`, and returns the source that reads it. */
const struct file_source *entry_tree_start(struct arena *arena, struct entry_tree *tree,
                                           const struct repository *repository);
/* Adds an entry to `folder`. `mode` is as in git's trees, and `id` may be NULL. */
struct entry *entry_tree_add(struct entry_tree *tree, struct entry *folder, const char *name,
                             unsigned long mode, const char *id);

enum { MODE_FOLDER = 0040000 };
