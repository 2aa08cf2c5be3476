#include "files/confinement.h"

#include "files/output_file.h"
#include "files/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char root[PATH_MAX]; /* empty if there is none */

bool confine_to_folder(const char *folder, struct error *err)
{
    return realpath(folder, root) || FAIL(err, "%s: %s", folder, strerror(errno));
}

/* Resolves as much of `path` as exists. */
static bool resolve_existing(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved))
        return true;
    struct arena scratch = {0};
    char *part = arena_string(&scratch, output_file_destination(&scratch, path)), *slash;
    bool found = false;
    while (!found && errno != ENOMEM && (slash = strrchr(part, '/'))) {
        *slash = 0;
        found = realpath(part[0] ? part : "/", resolved);
    }
    arena_free(&scratch);
    return found || (errno != ENOMEM && realpath(".", resolved));
}

bool confinement_allows(const char *path, struct error *err)
{
    char resolved[PATH_MAX];
    size_t length = strlen(root);
    if (length <= 1 || (strlen(path) < PATH_MAX && resolve_existing(path, resolved) &&
                        !strncmp(resolved, root, length) && strchr("/", resolved[length])))
        return true;
    return FAIL(err, "%s: refusing to read a file outside --root", path);
}
