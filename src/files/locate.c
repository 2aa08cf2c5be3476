#include "files/locate.h"

#include "base/names.h"
#include "files/path.h"

#include <errno.h>
#include <string.h>

/* Whether `path`, which ends in a slash, is a folder whose ".." leads back the way it came. */
static bool can_step_back(const struct file_source *files, char *path, size_t length)
{
    path[length - 1] = 0;
    const char *name = path_name(path);
    bool is_named = name[0] && strcmp(name, "..") != 0;
    bool can = is_named && file_has_type(files, path, KEEP_LINK, FILE_FOLDER);
    path[length - 1] = '/';
    return can;
}

const char *file_tidy_path(struct arena *arena, const struct file_source *files, const char *path)
{
    char *tidy = arena_allocate(arena, strlen(path) + 1, 1);
    size_t length = 0;
    while (*path) {
        size_t size = strcspn(path, "/");
        size += path[size] == '/';
        bool more_follows = path[size] && path[size] != '/';
        bool goes_up = more_follows && !strncmp(path, "../", 3);
        bool stays = more_follows && !strncmp(path, "./", 2);
        if (goes_up && length && can_step_back(files, tidy, length)) {
            tidy[length - 1] = 0;
            length = (size_t)(path_name(tidy) - tidy);
        } else if (!stays) {
            memcpy(tidy + length, path, size);
            length += size;
        }
        tidy[length] = 0;
        path += size;
    }
    return tidy;
}

/* `folder` is empty or ends in a slash. Returns NULL if nothing there matches `rest`. */
static const char *find_ignoring_case(struct arena *arena, const struct file_source *files,
                                      const char *folder, const char *rest)
{
    size_t length = strcspn(rest, "/");
    const char *part = arena_substring(arena, rest, length);
    const char *folded = name_fold_case(arena, part);
    const char *as_written[] = {part, NULL};
    const char **names = as_written;
    if (!file_exists(files, arena_format(arena, "%s%s%s", folder, part, length ? "" : "/")))
        names = file_list_folder(arena, files, folder[0] ? folder : ".");
    for (; *names; names++) {
        if (strcmp(name_fold_case(arena, *names), folded) != 0)
            continue;
        if (!rest[length])
            return arena_format(arena, "%s%s", folder, *names);
        const char *below = arena_format(arena, "%s%s/", folder, *names);
        return find_ignoring_case(arena, files, below, rest + length + 1);
    }
    return NULL;
}

/* Tiled drops "folder/.." from a path without looking for the folder. */
static void drop_detours(char *path)
{
    for (char *detour = strstr(path, "/../"); detour; detour = strstr(detour, "/../")) {
        char *start = detour;
        while (start > path && start[-1] != '/')
            start--;
        if (strspn(start, ".") >= (size_t)(detour - start)) {
            detour++;
            continue;
        }
        memmove(start, detour + 4, strlen(detour + 4) + 1);
        detour = path;
    }
}

const char *file_locate(struct arena *arena, const struct file_source *files, const char *path)
{
    if (file_exists(files, path) || errno == ENAMETOOLONG)
        return path;
    struct arena scratch = {0};
    char *slashed = path_with_slashes(&scratch, path);
    const char *found = find_ignoring_case(&scratch, files, "", slashed);
    if (!found) {
        drop_detours(slashed);
        found = find_ignoring_case(&scratch, files, "", slashed);
    }
    struct error ignored;
    if (found && file_is_allowed(files, found, &ignored))
        path = arena_string(arena, found);
    arena_free(&scratch);
    return path;
}

const char *file_locate_readable(struct arena *arena, const struct file_source *files,
                                 const char *path)
{
    struct error ignored;
    path = file_locate(arena, files, path);
    if (!file_has_type(files, path, FOLLOW_LINK, FILE_REGULAR))
        return NULL;
    return file_is_allowed(files, path, &ignored) ? path : NULL;
}
