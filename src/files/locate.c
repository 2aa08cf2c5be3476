#include "files/locate.h"

#include "base/glob.h"
#include "base/names.h"
#include "files/path.h"

#include <errno.h>
#include <string.h>

bool file_is_absent(const struct file_source *files, const char *path)
{
    return !file_exists(files, path) && errno == ENOENT;
}

/* Whether `path`, which ends in a slash, is a folder whose ".." leads back the way it came. */
static bool can_step_back(const struct file_source *files, char *path, size_t length)
{
    if (length <= path_root_length(path))
        return false;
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
    size_t length = path_root_length(path);
    memcpy(tidy, path, length);
    path += length;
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

static const char *find_from_root(struct arena *arena, const struct file_source *files,
                                  const char *path)
{
    size_t length = path_root_length(path);
    return find_ignoring_case(arena, files, arena_substring(arena, path, length), path + length);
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
    const char *found = find_from_root(&scratch, files, slashed);
    if (!found) {
        drop_detours(slashed + path_root_length(slashed));
        found = find_from_root(&scratch, files, slashed);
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

static bool name_matches(struct arena *arena, const char *pattern, const char *name,
                         enum glob_case letter_case)
{
    if (name[0] == '.' && pattern[0] != '.')
        return false;
    if (letter_case == GLOB_KEEPS_CASE)
        return glob_matches(pattern, name, GLOB_PATH);
    return glob_matches(name_fold_case(arena, pattern), name_fold_case(arena, name), GLOB_PATH);
}

/* `folder` is empty or ends in a slash. */
static void expand_below(struct arena *arena, const char *folder, const char *pattern,
                         enum glob_case letter_case, string_list *found)
{
    pattern += strspn(pattern, "/");
    size_t length = strcspn(pattern, "/");
    const char *part = arena_substring(arena, pattern, length);
    const char *as_written[] = {part, NULL};
    const char **names = as_written;
    if (strpbrk(part, "*?["))
        names = file_list_folder(arena, &disk_files, folder[0] ? folder : ".");
    for (; *names; names++) {
        if (!name_matches(arena, part, *names, letter_case))
            continue;
        struct file_status status;
        const char *path = path_join(arena, folder, *names);
        if (pattern[length])
            expand_below(arena, path_join(arena, path, ""), pattern + length, letter_case, found);
        else if (file_get_status(&disk_files, path, KEEP_LINK, &status))
            ARENA_APPEND(arena, *found, path);
    }
}

string_list file_expand_glob(struct arena *arena, const char *pattern, enum glob_case letter_case)
{
    string_list found = {0};
    size_t length = path_root_length(pattern);
    const char *root = arena_substring(arena, pattern, length);
    expand_below(arena, root, pattern + length, letter_case, &found);
    return found;
}
