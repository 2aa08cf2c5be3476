/* The file sources that show a part of another, or mix two. */
#include "base/text.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"

#include <errno.h>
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

struct confined_files {
    struct file_source source;
    const char *root; /* It is a real path, and ends in a slash. */
};

/* Resolves as much of `path` as exists. Returns NULL on failure. */
static const char *resolve_existing(struct arena *arena, const char *path)
{
    if (strlen(path) >= MAX_PATH_SIZE)
        return NULL;
    const char *resolved = real_path_with_slash(arena, path);
    char *part = resolved ? NULL : arena_string(arena, output_file_destination(arena, path));
    for (char *slash; !resolved && errno != ENOMEM && (slash = strrchr(part, '/'));) {
        *slash = 0;
        resolved = real_path_with_slash(arena, part[0] ? part : "/");
    }
    return resolved || errno == ENOMEM ? resolved : real_path_with_slash(arena, ".");
}

static bool allows_inside(const struct file_source *files, const char *path, struct error *err)
{
    struct arena scratch = {0};
    const char *resolved = resolve_existing(&scratch, path);
    bool is_inside =
        resolved && text_starts_with(resolved, ((const struct confined_files *)files)->root);
    arena_free(&scratch);
    return is_inside ||
           FAIL(err, "%s: refusing to read a file outside %s", path, setting_name(SETTING_ROOT));
}

const struct file_source *confined_files_new(struct arena *arena, const char *folder,
                                             struct error *err)
{
    struct confined_files *files = ARENA_NEW(arena, struct confined_files);
    files->source = disk_files;
    files->source.allows = allows_inside;
    system_trust_share_of(folder);
    files->root = real_path_with_slash(arena, folder);
    if (!files->root) {
        error_set(err, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    system_trust_share_of(files->root);
    system_hide_other_shares();
    return &files->source;
}
