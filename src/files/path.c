#include "files/path.h"

#include <string.h>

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

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_format(arena, "%s%s%s", folder, path_name(folder)[0] ? "/" : "", name);
}

char *path_folder(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return length ? arena_substring(arena, path, length) : arena_string(arena, ".");
}

char *path_beside(struct arena *arena, const char *owner, const char *reference)
{
    int folder_length = reference[0] == '/' ? 0 : (int)(path_name(owner) - owner);
    return arena_format(arena, "%.*s%s", folder_length, owner, reference);
}

char *path_with_slashes(struct arena *arena, const char *path)
{
    char *slashed = arena_string(arena, path);
    for (char *c = slashed; *c; c++)
        if (*c == '\\')
            *c = '/';
    return slashed;
}
