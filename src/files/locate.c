#include "files/locate.h"

#include "base/glob.h"
#include "base/names.h"
#include "base/text.h"
#include "files/path.h"

#include <errno.h>
#include <limits.h>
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

const char *real_path_with_slash(struct arena *arena, const char *path)
{
    char real[MAX_PATH_SIZE];
    return system_real_path(path, real) ? path_join(arena, real, "") : NULL;
}

/* These are the formats of Tiled's Qt, in Qt's order. Some we can only refuse by name, but to pass
 * over one would be to draw another picture than Tiled does. */
const char *const implied_extensions[] = {"",      ".ase",  ".aseprite", ".bmp",  ".cur", ".gif",
                                          ".icns", ".ico",  ".jpeg",     ".jpg",  ".pbm", ".pgm",
                                          ".png",  ".ppm",  ".svg",      ".svgz", ".tga", ".tif",
                                          ".tiff", ".wbmp", ".webp",     ".xbm",  ".xpm", NULL};
static const char *const no_extension[] = {"", NULL};

/* The name in `folder` that is loosely `part`, with the earliest of `endings` that any
 * name has. `folder` is empty or ends in a slash. Returns NULL if there is none. */
static const char *find_name(struct arena *arena, const struct file_source *files,
                             const char *folder, const char *part, const char *const *endings)
{
    if (!endings[1] &&
        file_exists(files, arena_format(arena, "%s%s", folder, part[0] ? part : "/")))
        return part;
    const char *wanted = name_loosened(arena, part);
    const char *best = NULL;
    int best_rank = INT_MAX;
    const char **names = file_list_folder(arena, files, folder[0] ? folder : ".");
    for (; *names; names++) {
        const char *folded = name_loosened(arena, *names);
        int rank =
            text_starts_with(folded, wanted) ? name_find(endings, folded + strlen(wanted)) : -1;
        if (rank >= 0 && rank < best_rank) {
            best = *names;
            best_rank = rank;
        }
    }
    return best;
}

static const char *find_loosely(struct arena *arena, const struct file_source *files,
                                const char *path, const char *const *endings)
{
    size_t root_length = path_root_length(path);
    const char *found = arena_substring(arena, path, root_length);
    for (char *rest = arena_string(arena, path + root_length); rest;) {
        const char *part = take_field(&rest, "/");
        bool is_file_name = !rest && part[0];
        const char *name =
            find_name(arena, files, found, part, is_file_name ? endings : no_extension);
        if (!name)
            return NULL;
        found = arena_format(arena, "%s%s%s", found, name, rest ? "/" : "");
    }
    return found;
}

/* Returns NULL unless `path` with one of `endings` is something other than a folder. */
static const char *find_exactly(struct arena *arena, const struct file_source *files,
                                const char *path, const char *const *endings)
{
    for (; *endings; endings++) {
        struct file_status status;
        const char *candidate = arena_format(arena, "%s%s", path, *endings);
        if (file_get_status(files, candidate, FOLLOW_LINK, &status) && status.type != FILE_FOLDER)
            return candidate;
    }
    return NULL;
}

static const char *locate(struct arena *arena, const struct file_source *files, const char *path,
                          const char *const *endings)
{
    struct file_status status;
    bool exists = file_get_status(files, path, FOLLOW_LINK, &status);
    if (exists ? status.type != FILE_FOLDER : errno == ENAMETOOLONG)
        return path;
    struct arena scratch = {0};
    const char *slashed = path_with_slashes(&scratch, path);
    const char *found = find_exactly(&scratch, files, slashed, endings);
    if (!found && !exists)
        found = find_loosely(&scratch, files, slashed, endings);
    /* Tiled drops "folder/.." from a path without looking for the folder. */
    if (!found && !exists && strstr(slashed, "./"))
        found =
            find_loosely(&scratch, files, path_normalize(&scratch, slashed, ANY_DETOUR), endings);
    if (found && file_is_allowed(files, found, IGNORE_ERROR))
        path = arena_string(arena, found);
    arena_free(&scratch);
    return path;
}

const char *file_locate_whole_name(struct arena *arena, const struct file_source *files,
                                   const char *path)
{
    return locate(arena, files, path, no_extension);
}

const char *file_locate(struct arena *arena, const struct file_source *files, const char *path)
{
    return locate(arena, files, path,
                  has_tiled_extension(path) ? no_extension : implied_extensions);
}

size_t implied_extension_index(const char *path, const char *found)
{
    struct arena scratch = {0};
    const char *written = name_loosened(&scratch, path_name(path_with_slashes(&scratch, path)));
    const char *name = name_loosened(&scratch, path_name(found));
    int index = text_starts_with(name, written)
                    ? name_find(implied_extensions, name + strlen(written))
                    : -1;
    arena_free(&scratch);
    return index < 0 ? 0 : (size_t)index;
}

const char *file_locate_readable(struct arena *arena, const struct file_source *files,
                                 const char *path)
{
    path = file_locate(arena, files, path);
    if (!file_has_type(files, path, FOLLOW_LINK, FILE_REGULAR))
        return NULL;
    return file_is_allowed(files, path, IGNORE_ERROR) ? path : NULL;
}

static bool name_matches(struct arena *arena, const char *pattern, const char *name)
{
    if (name[0] == '.' && pattern[0] != '.')
        return false;
    return glob_matches(name_fold_case(arena, pattern), name_fold_case(arena, name), GLOB_PATH);
}

/* `folder` is empty or ends in a slash. */
static void expand_below(struct arena *arena, const char *folder, const char *pattern,
                         string_list *found)
{
    pattern += strspn(pattern, "/");
    size_t length = strcspn(pattern, "/");
    const char *part = arena_substring(arena, pattern, length);
    const char *as_written[] = {part, NULL};
    const char **names = as_written;
    if (strpbrk(part, "*?["))
        names = file_list_folder(arena, &disk_files, folder[0] ? folder : ".");
    for (; *names; names++) {
        if (!name_matches(arena, part, *names))
            continue;
        struct file_status status;
        const char *path = path_join(arena, folder, *names);
        if (pattern[length])
            expand_below(arena, path_join(arena, path, ""), pattern + length, found);
        else if (file_get_status(&disk_files, path, KEEP_LINK, &status))
            ARENA_APPEND(arena, *found, path);
    }
}

string_list file_expand_glob(struct arena *arena, const char *pattern)
{
    string_list found = {0};
    size_t length = path_root_length(pattern);
    const char *root = arena_substring(arena, pattern, length);
    expand_below(arena, root, pattern + length, &found);
    return found;
}
