#include "files/output_file.h"

#include "base/pipeline.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "files/path.h"
#include "platform/descriptor.h"
#include "platform/temporary_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAX_TEMPORARY_FILES >= 2 * MAX_WORKERS, "each thread may have two files open");

struct output_file {
    struct arena arena;
    struct byte_sink sink;
    struct hasher *hasher;           /* Only an unnamed file has one. */
    const char *target;              /* Where the temporary file goes, or NULL if there is none. */
    struct temporary_file temporary; /* Without a target, only its descriptor is set. */
};

static bool is_absent(const void *files, const char *path)
{
    return file_is_absent(files, path);
}

/* Unlike a real path, this also follows a link to a file that is yet to be made. */
struct destination output_file_look_up(struct arena *arena, const char *path)
{
    for (int link_count = 0;; link_count++) {
        /* "new/../a.png" is "a.png", once the folder is made. */
        if (strstr(path, "/."))
            path = path_normalize(arena, path, (struct detour_test){is_absent, &disk_files});
        struct destination found = {.path = path};
        found.exists = file_get_status(&disk_files, found.path, KEEP_LINK, &found.status);
        if (!found.exists || found.status.type != FILE_LINK || link_count == MAX_LINKS)
            return found;
        char target[MAX_PATH_SIZE];
        if (!system_read_link(found.path, target))
            return found;
        path = path_beside(arena, found.path, target);
    }
}

const char *output_file_destination(struct arena *arena, const char *path)
{
    return output_file_look_up(arena, path).path;
}

/* Names the nearest folder that exists, and then the way on from it. */
static const char *place_of(struct arena *arena, const char *path)
{
    char *folder = path_folder(arena, path);
    const char *key = file_identity_key(arena, &disk_files, folder);
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        folder[--length] = 0;
    if (!key)
        key = path_name(path) == path ? "" : place_of(arena, folder);
    return arena_format(arena, "%s/%s", key, path_comparable(arena, path_name(path)));
}

const char *output_file_place(struct arena *arena, const char *path)
{
    if (strlen(path) >= MAX_PATH_SIZE)
        return path;
    return place_of(arena, output_file_destination(arena, path));
}

bool outputs_are_apart(const char *setting, const char *path, const char *other_setting,
                       const char *other_path, struct error *err)
{
    if (!path || !other_path)
        return true;
    struct arena scratch = {0};
    bool collide =
        !strcmp(output_file_place(&scratch, path), output_file_place(&scratch, other_path));
    arena_free(&scratch);
    return !collide ||
           FAIL(err, "%s: %s and %s would both be written here", path, setting, other_setting);
}

bool output_file_is_stream(const char *path)
{
    return !strcmp(path, "-") || file_has_type(&disk_files, path, FOLLOW_LINK, FILE_SPECIAL);
}

/* Makes those that lead to `path`. It starts from the end, where most often just one is missing. */
static bool make_folders(struct arena *arena, const char *path)
{
    size_t root_length = path_root_length(path), length = (size_t)(path_name(path) - path);
    while (length > root_length && path[length - 1] == '/')
        length--;
    if (length <= root_length)
        return true;
    const char *folder = arena_substring(arena, path, length);
    if (system_make_folder(folder))
        return true;
    if (errno != ENOENT || !make_folders(arena, folder))
        return false;
    return system_make_folder(folder);
}

bool output_folder_make(const char *folder, struct error *err)
{
    struct arena scratch = {0};
    bool is_made = make_folders(&scratch, path_join(&scratch, folder, "file")) ||
                   FAIL(err, "%s: cannot write: %s", folder, strerror(errno));
    arena_free(&scratch);
    return is_made;
}

static bool write_to_file(void *context, const void *data, size_t size)
{
    const struct output_file *file = context;
    if (file->hasher)
        hasher_add(file->hasher, data, size);
    return descriptor_write(file->temporary.descriptor, data, size);
}

static bool open_destination(struct output_file *file, const char *path)
{
    if (!strcmp(path, "-")) {
        file->sink.name = "standard output";
        file->temporary.descriptor = descriptor_duplicate(STANDARD_OUTPUT);
        return file->temporary.descriptor >= 0;
    }
    struct destination old = output_file_look_up(&file->arena, path);
    if (old.exists && old.status.type != FILE_REGULAR) {
        /* The only link that is left is one such as /dev/stdout, which stands for an open file. */
        file->temporary.descriptor = descriptor_open(old.path, OPEN_TO_APPEND);
        return file->temporary.descriptor >= 0;
    }
    if (old.exists ? !system_may_write(old.path) : errno != ENOENT)
        return false;
    file->target = old.path;
    if (temporary_file_create(&file->temporary, old.path, old.exists))
        return true;
    /* The folder is usually there, so it is made only once the file could not be. */
    return errno == ENOENT && make_folders(&file->arena, old.path) &&
           temporary_file_create(&file->temporary, old.path, false);
}

static void free_file(struct output_file *file)
{
    free(file->sink.held.items);
    arena_free(&file->arena);
    free(file);
}

/* If `is_unnamed`, the path is the folder of a file that is to be renamed. */
static struct output_file *open_file(const char *path, bool is_unnamed, struct error *err)
{
    struct output_file *file = allocate(1, sizeof *file);
    file->sink = (struct byte_sink){
        .drain = write_to_file, .context = file, .name = arena_string(&file->arena, path)};
    if (is_unnamed)
        file->target = path_join(&file->arena, path, ".unnamed");
    if (is_unnamed ? !temporary_file_create(&file->temporary, file->target, false)
                   : !open_destination(file, file->sink.name)) {
        error_set(err, "%s: cannot write: %s", file->sink.name, strerror(errno));
    } else if (!file->target && descriptor_is_terminal(file->temporary.descriptor)) {
        descriptor_close(file->temporary.descriptor);
        error_set(err, "%s is a terminal", file->sink.name);
        error_classify(err, ERROR_OUTPUT_IS_TERMINAL);
    } else {
        file->hasher = is_unnamed ? hasher_new() : NULL;
        return file;
    }
    free_file(file);
    return NULL;
}

struct output_file *output_file_open(const char *path, struct error *err)
{
    return open_file(path, false, err);
}

struct output_file *output_file_open_unnamed(const char *folder, struct error *err)
{
    return open_file(folder, true, err);
}

struct digest output_file_digest(struct output_file *file)
{
    return hasher_finish(file->hasher);
}

void output_file_rename(struct output_file *file, const char *path)
{
    file->target = arena_string(&file->arena, path);
    file->sink.name = file->target;
}

struct byte_sink *output_file_sink(struct output_file *file)
{
    return &file->sink;
}

bool output_file_finish(struct output_file *file, bool is_whole, struct error *err)
{
    is_whole = is_whole && sink_flush(&file->sink, err);
    bool is_closed = true;
    if (!file->target)
        is_closed = descriptor_close(file->temporary.descriptor);
    else if (is_whole)
        is_closed = temporary_file_commit(&file->temporary, file->target);
    else
        temporary_file_discard(&file->temporary);
    if (is_whole && !is_closed)
        error_set(err, "%s: cannot write: %s", file->sink.name, strerror(errno));
    free_file(file);
    return is_whole && is_closed;
}

bool output_file_save(const char *path, const void *data, size_t size, struct error *err)
{
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    bool is_whole = sink_write(&file->sink, data, size, err);
    return output_file_finish(file, is_whole, err);
}
