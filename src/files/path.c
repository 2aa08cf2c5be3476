#include "files/path.h"

#include "base/names.h"
#include "base/text.h"
#include "platform/traits.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool starts_with_drive(const char *path)
{
    return SYSTEM_HAS_WINDOWS_NAMES && isalpha((unsigned char)path[0]) && path[1] == ':';
}

static bool starts_with_share(const char *path)
{
    return SYSTEM_HAS_WINDOWS_NAMES && !strncmp(path, "//", 2);
}

/* The length of the first name in `path`, with its slash. */
static size_t first_part_length(const char *path)
{
    size_t length = strcspn(path, "/");
    return length + (path[length] == '/');
}

size_t path_root_length(const char *path)
{
    if (starts_with_drive(path))
        return first_part_length(path);
    if (!starts_with_share(path))
        return path[0] == '/';
    size_t server_end = 2 + first_part_length(path + 2);
    return server_end + first_part_length(path + server_end);
}

bool path_is_absolute(const char *path)
{
    return path_root_length(path) > 0;
}

const char *path_from_native(struct arena *arena, const char *native)
{
    static const char long_share[] = "//?/UNC/";
    static const char long_drive[] = "//?/";
    if (!SYSTEM_HAS_WINDOWS_NAMES)
        return native;
    const char *path = path_with_slashes(arena, native);
    if (text_starts_with(path, long_share))
        return arena_format(arena, "//%s", path + strlen(long_share));
    if (text_starts_with(path, long_drive) && starts_with_drive(path + strlen(long_drive)))
        return path + strlen(long_drive);
    /* "C:map.tmx" is in that drive's current folder. */
    if (starts_with_drive(path) && path[2] != '/')
        return arena_format(arena, "%.2s./%s", path, path + 2);
    return path;
}

const char *path_comparable(struct arena *arena, const char *path)
{
    const char *composed = name_compose(arena, path);
    return SYSTEM_IGNORES_CASE ? name_fold_case(arena, composed) : composed;
}

const char *path_skip_current_folder(const char *path)
{
    while (!strncmp(path, "./", 2))
        path += 2;
    return path;
}

/* `folder` ends in a slash, unless it is empty. */
static bool may_step_back(char *folder, size_t length, struct detour_test test)
{
    if (length <= path_root_length(folder))
        return false;
    folder[length - 1] = 0;
    bool may = strcmp(path_name(folder), "..") != 0;
    if (may && test.allows)
        may = test.allows(test.context, folder);
    folder[length - 1] = '/';
    return may;
}

char *path_normalize(struct arena *arena, const char *path, struct detour_test test)
{
    char *result = arena_allocate(arena, strlen(path) + 1, 1);
    size_t length = path_root_length(path);
    memcpy(result, path, length);
    for (const char *part = path + length; *part; part += first_part_length(part)) {
        size_t name_length = strcspn(part, "/");
        bool is_dots = strspn(part, ".") == name_length;
        if (is_dots && name_length == 2 && may_step_back(result, length, test)) {
            result[length - 1] = 0;
            length = (size_t)(path_name(result) - result);
        } else if (!is_dots || name_length >= 2) {
            memcpy(result + length, part, first_part_length(part));
            length += first_part_length(part);
        }
        result[length] = 0;
    }
    return length || !*path ? result : arena_string(arena, ".");
}

const char *path_kept_inside(struct arena *arena, const char *path)
{
    char *kept = path_normalize(arena, path, ANY_DETOUR);
    kept += path_root_length(kept);
    while (text_starts_with(kept, "../"))
        kept += strlen("../");
    if (!strcmp(kept, ".") || !strcmp(kept, ".."))
        return "";
    if (*kept && !*path_name(kept))
        kept[strlen(kept) - 1] = 0;
    return kept;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

const char *path_stem(struct arena *arena, const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? arena_substring(arena, path, (size_t)(dot - path)) : path;
}

/* Joins the first `length` bytes of `start`, a slash if it `needs_slash`, and `end`. */
static char *concatenate(struct arena *arena, const char *start, size_t length, bool needs_slash,
                         const char *end)
{
    char *path = arena_allocate(arena, length + needs_slash + strlen(end) + 1, 1);
    memcpy(path, start, length);
    path[length] = '/';
    memcpy(path + length + needs_slash, end, strlen(end) + 1);
    return path;
}

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return concatenate(arena, folder, strlen(folder), path_name(folder)[0], name);
}

char *path_folder(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return length ? arena_substring(arena, path, length) : arena_string(arena, ".");
}

char *path_beside(struct arena *arena, const char *owner, const char *reference)
{
    reference = path_from_native(arena, reference);
    size_t folder_length = path_is_absolute(reference) ? 0 : (size_t)(path_name(owner) - owner);
    return concatenate(arena, owner, folder_length, false, reference);
}

char *path_with_slashes(struct arena *arena, const char *path)
{
    char *slashed = arena_string(arena, path);
    for (char *c = slashed; *c; c++)
        if (*c == '\\')
            *c = '/';
    return slashed;
}

const char *tiled_kind_of_extension(const char *path)
{
    static const struct {
        const char *extension, *kind;
    } kinds[] = {
        {"tmx", "map"},     {"tmj", "map"},     {"tsx", "tileset"}, {"tsj", "tileset"},
        {"tx", "template"}, {"tj", "template"}, {"world", "world"}, {"tiled-project", "project"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strcasecmp(path_extension(path), kinds[i].extension))
            return kinds[i].kind;
    return NULL;
}

bool has_tiled_extension(const char *path)
{
    return tiled_kind_of_extension(path) != NULL;
}

bool has_generic_extension(const char *path)
{
    static const char *const extensions[] = {"json", "xml", "js"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool may_be_tiled_file(const char *path)
{
    return has_tiled_extension(path) || has_generic_extension(path);
}
