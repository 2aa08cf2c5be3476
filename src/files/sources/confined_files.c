/* The disk inside one folder, for confined_files_new(). */
#include "files/file_source.h"
#include "files/output_file.h"

#include <errno.h>
#include <string.h>

struct confined_files {
    struct file_source source;
    char root[MAX_PATH_SIZE];
};

/* Resolves as much of `path` as exists. */
static bool resolve_existing(const char *path, char resolved[MAX_PATH_SIZE])
{
    if (strlen(path) >= MAX_PATH_SIZE)
        return false;
    if (system_real_path(path, resolved))
        return true;
    struct arena scratch = {0};
    char *part = arena_string(&scratch, output_file_destination(&scratch, path));
    bool found = false;
    while (!found && errno != ENOMEM) {
        char *slash = strrchr(part, '/');
        if (!slash)
            break;
        *slash = 0;
        found = system_real_path(part[0] ? part : "/", resolved);
    }
    arena_free(&scratch);
    if (!found && errno != ENOMEM)
        found = system_real_path(".", resolved);
    return found;
}

static bool lies_inside(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return false;
    return !path[length] || path[length] == '/' || folder[length - 1] == '/';
}

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    char resolved[MAX_PATH_SIZE];
    const char *root = ((const struct confined_files *)files)->root;
    if (resolve_existing(path, resolved) && lies_inside(resolved, root))
        return true;
    return FAIL(err, "%s: refusing to read a file outside %s", path, setting_name(SETTING_ROOT));
}

const struct file_source *confined_files_new(struct arena *arena, const char *folder,
                                             struct error *err)
{
    struct confined_files *files = ARENA_NEW(arena, struct confined_files);
    files->source = disk_files;
    files->source.allows = allows;
    system_trust_share_of(folder);
    if (!system_real_path(folder, files->root)) {
        error_set(err, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    system_trust_share_of(files->root);
    system_hide_other_shares();
    return &files->source;
}
