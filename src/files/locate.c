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

static bool is_real_folder(const void *files, const char *path)
{
    return file_has_type(files, path, KEEP_LINK, FILE_FOLDER);
}

const char *file_tidy_path(struct arena *arena, const struct file_source *files, const char *path)
{
    return path_normalize(arena, path, (struct detour_test){is_real_folder, files});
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

const char *file_locate(struct arena *arena, const struct file_source *files, const char *path)
{
    if (file_exists(files, path) || errno == ENAMETOOLONG)
        return path;
    struct arena scratch = {0};
    const char *slashed = path_with_slashes(&scratch, path);
    const char *found = find_from_root(&scratch, files, slashed);
    /* Tiled drops "folder/.." from a path without looking for the folder. */
    if (!found)
        found = find_from_root(&scratch, files, path_normalize(&scratch, slashed, ANY_DETOUR));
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
