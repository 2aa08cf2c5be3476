#include "cli/guard.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/output_file.h"
#include "base/path.h"
#include "load/file_kind.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIGNATURE_REACH = 1024 };

struct guard {
    struct arena *arena;
    struct dictionary *users; /* by file_key() */
    struct dictionary *paths_added;
};

struct guard *guard_new(struct arena *arena)
{
    struct guard guard = {arena, dictionary_new(arena), dictionary_new(arena)};
    guard_add_file(&guard, "/dev/stdin", "standard input");
    return arena_copy(arena, &guard, 1, sizeof guard);
}

/* The same for all names of one file, even if it is yet to be made. */
static const char *file_key(struct arena *arena, const char *path)
{
    const char *key = path_identity_key(arena, path);
    return key ? key : output_file_place(arena, path);
}

void guard_add_file(struct guard *guard, const char *path, const char *user)
{
    void **added = dictionary_slot(guard->paths_added, path, strlen(path));
    if (*added)
        return;
    *added = guard->arena;
    struct arena scratch = {0};
    const char *key = file_key(&scratch, path_locate(&scratch, path));
    void **known = dictionary_slot(guard->users, key, strlen(key));
    if (!*known)
        *known = arena_string(guard->arena, user);
    arena_free(&scratch);
}

void guard_add_loaded(struct guard *guard, const struct loader *loader, const char *user)
{
    size_t count;
    const char *const *paths = loader_known_files(loader, &count);
    for (size_t i = 0; i < count; i++)
        guard_add_file(guard, paths[i], user);
}

bool guard_spares_inputs(const struct guard *guard, const char *path, struct error *err)
{
    struct arena scratch = {0};
    const char *key = file_key(&scratch, output_file_destination(&scratch, path));
    const char *user = dictionary_find(guard->users, key, strlen(key));
    arena_free(&scratch);
    return !user ||
           FAIL(err, "%s: refusing to overwrite an input: %s uses this file; choose another output",
                path, user);
}

/* Which fonts a run reads is known only once its text is laid out. */
static bool has_font_extension(const char *path)
{
    static const char *const extensions[] = {"ttf", "otf", "ttc", "otc", "woff", "woff2", "pfb"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

static bool check_destination(const struct guard *guard, const char *path, struct error *err)
{
    struct stat status;
    bool exists = !stat(path, &status);
    if (!path_name(path)[0] || (exists && S_ISDIR(status.st_mode)))
        return FAIL(err, "%s: this is a folder; name the file to write", path);
    if (exists && has_font_extension(path))
        return FAIL(err, "%s: refusing to overwrite a font", path);
    return guard_spares_inputs(guard, path, err) &&
           (!tiled_file_kind(path) ||
            FAIL(err, "%s: refusing to %s a map, tileset, template or world", path,
                 exists ? "overwrite" : "give an output the name of"));
}

bool guard_allows(const struct guard *guard, const char *path, struct error *err)
{
    struct arena scratch = {0};
    bool allowed = output_file_is_stream(path) ||
                   check_destination(guard, output_file_destination(&scratch, path), err);
    arena_free(&scratch);
    return allowed;
}

bool guard_allows_side_file(const struct guard *guard, const char *path, const char *signature,
                            struct error *err)
{
    if (!guard_allows(guard, path, err))
        return false;
    struct arena scratch = {0};
    const char *destination = output_file_destination(&scratch, path);
    bool ours = output_file_is_stream(path) || access(destination, F_OK);
    int descriptor = ours ? -1 : open(destination, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        char start[SIGNATURE_REACH];
        ssize_t size = read(descriptor, start, sizeof start);
        ours = !size || (size > 0 && memmem(start, (size_t)size, signature, strlen(signature)));
        close(descriptor);
    }
    arena_free(&scratch);
    return ours || FAIL(err, "%s: refusing to replace a file that tmrender did not write", path);
}
