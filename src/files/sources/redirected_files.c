#include "files/sources/redirected_files.h"

#include "files/path.h"

#include <stdio.h>
#include <string.h>

/* A path that has to be cut to fit this is still too long for the system, which then says so. */
enum { FULL_PATH_SIZE = 2 * MAX_PATH_SIZE };

struct redirected_files {
    struct file_source source;
    const struct file_source *files;
    const char *folder;       /* Relative paths start from here, unless it is NULL. */
    const char *swapped_path; /* This file comes from `donor`, unless it is NULL. */
    const struct file_source *donor;
};

/* Returns the source to ask about `path`, and gives the path that it has there. */
static const struct file_source *translate(const struct file_source *files, const char *path,
                                           char full[FULL_PATH_SIZE])
{
    const struct redirected_files *redirected = (const struct redirected_files *)files;
    if (redirected->folder && !path_is_absolute(path))
        snprintf(full, FULL_PATH_SIZE, "%s/%s", redirected->folder, path);
    else
        snprintf(full, FULL_PATH_SIZE, "%s", path);
    const char *swapped = redirected->swapped_path;
    bool is_swapped = swapped && !strcmp(path_skip_current_folder(path), swapped);
    return is_swapped ? redirected->donor : redirected->files;
}

static bool get_status(const struct file_source *files, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *other = translate(files, path, full);
    return other->status(other, full, rule, status);
}

static bool list_folder(const struct file_source *files, const char *folder, name_visitor visit,
                        void *context)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *other = translate(files, folder, full);
    return other->list(other, full, visit, context);
}

static struct byte_source *open_file(const struct file_source *files, const char *path,
                                     struct error *err)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *other = translate(files, path, full);
    return other->open(other, full, err);
}

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    char full[FULL_PATH_SIZE];
    const struct file_source *other = translate(files, path, full);
    return file_is_allowed(other, full, err);
}

static const struct file_source *redirect(struct arena *arena, struct redirected_files redirected)
{
    redirected.source =
        (struct file_source){redirected.files->name, get_status, list_folder, open_file, allows};
    return arena_copy(arena, &redirected, 1, sizeof redirected);
}

const struct file_source *subtree_files_new(struct arena *arena, const struct file_source *files,
                                            const char *folder)
{
    return redirect(arena, (struct redirected_files){.files = files, .folder = folder});
}

const struct file_source *swapped_files_new(struct arena *arena, const struct file_source *files,
                                            const char *path, const struct file_source *donor)
{
    return redirect(
        arena, (struct redirected_files){.files = files, .swapped_path = path, .donor = donor});
}
