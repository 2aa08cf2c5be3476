/* The disk inside one folder, for confined_files_new(). */
#include "base/text.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "files/output_file.h"

#include <errno.h>
#include <string.h>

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

static bool allows(const struct file_source *files, const char *path, struct error *err)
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
    files->source.allows = allows;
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
