#include "files/sources/subtree_files.h"

#include "files/path.h"

#include <stdio.h>

/* A path that has to be cut to fit this is still too long for the system, which then says so. */
enum { FULL_PATH_SIZE = 2 * MAX_PATH_SIZE };

struct subtree_files {
    struct file_source source;
    const struct file_source *whole;
    const char *folder;
};

/* Gives the path that `path` has in the whole source, and returns that source. */
static const struct file_source *translate(const struct file_source *files, const char *path,
                                           char full[FULL_PATH_SIZE])
{
    const struct subtree_files *subtree = (const struct subtree_files *)files;
    if (path_is_absolute(path))
        snprintf(full, FULL_PATH_SIZE, "%s", path);
    else
        snprintf(full, FULL_PATH_SIZE, "%s/%s", subtree->folder, path);
    return subtree->whole;
}

static bool get_status(const struct file_source *files, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *whole = translate(files, path, full);
    return whole->status(whole, full, rule, status);
}

static bool list_folder(const struct file_source *files, const char *folder, name_visitor visit,
                        void *context)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *whole = translate(files, folder, full);
    return whole->list(whole, full, visit, context);
}

static struct byte_source *open_file(const struct file_source *files, const char *path,
                                     struct error *err)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *whole = translate(files, path, full);
    return whole->open(whole, full, err);
}

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *whole = translate(files, path, full);
    return file_is_allowed(whole, full, err);
}

const struct file_source *subtree_files_new(struct arena *arena, const struct file_source *files,
                                            const char *folder)
{
    struct subtree_files *subtree = ARENA_NEW(arena, struct subtree_files);
    subtree->source = (struct file_source){files->name, get_status, list_folder, open_file, allows};
    subtree->whole = files;
    subtree->folder = folder;
    return &subtree->source;
}
