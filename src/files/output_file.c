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
    int descriptor;
    const char *target; /* Where the temporary file goes, or NULL if there is none. */
    struct temporary_file temporary;
};

static bool is_absent(const void *files, const char *path)
{
    return file_is_absent(files, path);
}

/* "new/../a.png" is "a.png", once the folder is made. */
static const char *skip_missing_detours(struct arena *arena, const char *path)
{
    if (!strstr(path, "/."))
        return path;
    return path_normalize(arena, path, (struct detour_test){is_absent, &disk_files});
}

/* Unlike a real path, this also follows a link to a file that is yet to be made. */
struct destination output_file_look_up(struct arena *arena, const char *path)
{
    for (int link_count = 0;; link_count++) {
        struct destination found = {.path = skip_missing_detours(arena, path)};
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

static bool open_temporary(struct output_file *file, const char *target, bool replaces)
{
    if (!temporary_file_create(&file->temporary, target, replaces))
        return false;
    file->descriptor = file->temporary.descriptor;
    file->target = target;
    return true;
}

/* The folder is usually there, so it is made only once the file could not be. */
static bool open_new(struct output_file *file, const char *target)
{
    if (open_temporary(file, target, false))
        return true;
    if (errno != ENOENT || !make_folders(&file->arena, target))
        return false;
    return open_temporary(file, target, false);
}

static bool open_destination(struct output_file *file, const char *path)
{
    if (!strcmp(path, "-")) {
        file->sink.name = "standard output";
        file->descriptor = descriptor_duplicate(STANDARD_OUTPUT);
        return file->descriptor >= 0;
    }
    struct destination old = output_file_look_up(&file->arena, file->sink.name);
    if (!old.exists)
        return errno == ENOENT ? open_new(file, old.path) : false;
    if (old.status.type == FILE_REGULAR)
        return system_may_write(old.path) ? open_temporary(file, old.path, true) : false;
    /* The only link that is left is one such as /dev/stdout, which stands for an open file. */
    file->descriptor = descriptor_open_to_append(old.path);
    return file->descriptor >= 0;
}

static bool write_to_file(void *file, const void *data, size_t size)
{
    return descriptor_write(((struct output_file *)file)->descriptor, data, size);
}

static bool fail_with_errno(const struct output_file *file, struct error *err)
{
    return FAIL(err, "%s: cannot write: %s", file->sink.name, strerror(errno));
}

static struct output_file *output_file_new(const char *name)
{
    struct output_file *file = allocate(1, sizeof *file);
    file->sink = (struct byte_sink){
        .drain = write_to_file, .context = file, .name = arena_string(&file->arena, name)};
    file->descriptor = -1;
    return file;
}

struct output_file *output_file_open(const char *path, struct error *err)
{
    struct output_file *file = output_file_new(path);
    if (!open_destination(file, path)) {
        fail_with_errno(file, err);
    } else if (!file->target && descriptor_is_terminal(file->descriptor)) {
        error_set(err, "%s is a terminal", file->sink.name);
        error_classify(err, ERROR_OUTPUT_IS_TERMINAL);
    } else {
        return file;
    }
    output_file_finish(file, false, err);
    return NULL;
}

struct output_file *output_file_open_unnamed(const char *folder, struct error *err)
{
    struct output_file *file = output_file_new(folder);
    if (open_temporary(file, path_join(&file->arena, folder, ".unnamed"), false))
        return file;
    fail_with_errno(file, err);
    output_file_finish(file, false, err);
    return NULL;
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

static bool commit(struct output_file *file, struct error *err)
{
    bool done = file->target ? temporary_file_commit(&file->temporary, file->target)
                             : descriptor_close(file->descriptor);
    return done || fail_with_errno(file, err);
}

static void discard(struct output_file *file)
{
    if (file->target)
        temporary_file_discard(&file->temporary);
    else if (file->descriptor >= 0)
        descriptor_close(file->descriptor);
}

bool output_file_finish(struct output_file *file, bool is_whole, struct error *err)
{
    bool done = is_whole ? sink_flush(&file->sink, err) : false;
    if (done)
        done = commit(file, err);
    else
        discard(file);
    free(file->sink.held.items);
    arena_free(&file->arena);
    free(file);
    return done;
}

bool output_file_save(const char *path, const void *data, size_t size, struct error *err)
{
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    bool is_whole = sink_write(&file->sink, data, size, err);
    return output_file_finish(file, is_whole, err);
}
