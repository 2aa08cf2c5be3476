#include "files/output_file.h"

#include "base/pipeline.h"
#include "files/path.h"
#include "platform/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SYMLINKS = 40, PERMISSION_BITS = 0777, NEW_FILE_PERMISSIONS = 0666 };
enum { MAX_OPEN = 2 * MAX_WORKERS };

struct output_file {
    struct arena arena;
    const char *name;                 /* for messages */
    const char *target;               /* where the temporary file goes; NULL if there is none */
    _Atomic(const char *) *temporary; /* its place in `temporary_paths` */
    int descriptor;
};

/* What a signal handler must remove, which may run on any thread while the others go on. It waits
 * for files that are being made to be listed. */
static _Atomic(const char *) temporary_paths[MAX_OPEN];
static atomic_int files_being_made;
static atomic_bool abandoned;

static bool fail_with_errno(const struct output_file *file, struct error *err)
{
    return FAIL(err, "%s: cannot write: %s", file->name, strerror(errno));
}

/* "new/../a.png" is "a.png", once the folder is made. */
static const char *skip_missing_detours(struct arena *arena, const char *path)
{
    char *result = arena_allocate(arena, strlen(path) + 2, 1), *end = result;
    for (int missing_depth = 0; *path;) {
        size_t length = strcspn(path, "/"), size = length + (path[length] == '/');
        bool is_dots = length <= 2 && strspn(path, ".") == length;
        if (!missing_depth || !is_dots) {
            end = mempcpy(end, path, size);
            *end = 0;
            missing_depth += missing_depth || (access(result, F_OK) && errno == ENOENT);
        } else if (length == 2) {
            end[-1] = 0;
            end = result + (path_name(result) - result);
            *end = 0;
            missing_depth--;
        }
        path += size;
    }
    return result;
}

/* Whether `path` is a link such as /dev/fd/1, which stands for an open file and not for a name. */
static bool is_descriptor_link(const char *path)
{
    struct stat link, descriptors;
    return !lstat(path, &link) && S_ISLNK(link.st_mode) && !stat("/dev/fd/", &descriptors) &&
           link.st_dev == descriptors.st_dev;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
const char *output_file_destination(struct arena *arena, const char *path)
{
    for (int i = 0; i < MAX_SYMLINKS; i++) {
        char link[PATH_MAX];
        path = skip_missing_detours(arena, path);
        ssize_t length = readlink(path, link, sizeof link);
        if (length < 0 || is_descriptor_link(path))
            break;
        path = path_beside(arena, path, arena_substring(arena, link, (size_t)length));
    }
    return path;
}

/* The nearest folder that exists, and the names that lead on from it. */
static const char *place_of(struct arena *arena, const char *path)
{
    char *folder = path_folder(arena, path);
    const char *key = path_identity_key(arena, folder);
    for (size_t length = strlen(folder); length && folder[length - 1] == '/';)
        folder[--length] = 0;
    if (!key)
        key = path_name(path) == path ? "" : place_of(arena, folder);
    return arena_format(arena, "%s/%s", key, path_name(path));
}

const char *output_file_place(struct arena *arena, const char *path)
{
    return strlen(path) < PATH_MAX ? place_of(arena, output_file_destination(arena, path)) : path;
}

bool output_file_is_stream(const char *path)
{
    struct stat status;
    return !strcmp(path, "-") ||
           (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool make_folders(struct arena *arena, const char *path)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        const char *folder = arena_substring(arena, path, (size_t)(slash - path));
        if (access(folder, F_OK) && mkdir(folder, PERMISSION_BITS) && errno != EEXIST)
            return false;
    }
    return true;
}

/* The process is ending on another thread, which may be reading any listed name. */
static void stop_if_abandoned(void)
{
    while (abandoned)
        pause();
}

static void unlist_temporary(struct output_file *file)
{
    *file->temporary = NULL;
    file->temporary = NULL;
    stop_if_abandoned();
}

static void create_listed(struct output_file *file, const char *path, mode_t permissions)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    files_being_made++;
    if (!abandoned)
        file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    for (size_t i = 0; file->descriptor >= 0 && !file->temporary; i = (i + 1) % MAX_OPEN) {
        const char *none = NULL;
        if (atomic_compare_exchange_strong(&temporary_paths[i], &none, path))
            file->temporary = &temporary_paths[i];
    }
    files_being_made--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    stop_if_abandoned();
}

/* `old` describes the file to be replaced, if there is one. */
static bool open_temporary(struct output_file *file, const char *target, const struct stat *old)
{
    static atomic_uint serial;
    if (old ? access(target, W_OK) != 0
            : access(path_folder(&file->arena, target), F_OK) &&
                  !make_folders(&file->arena, target))
        return false;
    mode_t permissions = old ? old->st_mode & PERMISSION_BITS : NEW_FILE_PERMISSIONS;
    do {
        const char *name = arena_format(&file->arena, ".tmrender-%d-%u", (int)getpid(), serial++);
        create_listed(file, path_beside(&file->arena, target, name), permissions);
    } while (file->descriptor < 0 && errno == EEXIST);
    if (file->descriptor < 0)
        return false;
    file->target = target;

    /* Some file systems have no owners or permissions, and only root may give a file away. */
    if (old && fchown(file->descriptor, old->st_uid, old->st_gid))
        (void)!fchown(file->descriptor, (uid_t)-1, old->st_gid);
    if (old)
        fchmod(file->descriptor, permissions);
    return true;
}

static bool open_destination(struct output_file *file, const char *path)
{
    struct stat old;
    const char *target = output_file_destination(&file->arena, path);
    if (!strcmp(path, "-")) {
        file->name = "standard output";
        file->descriptor = dup(STDOUT_FILENO);
    } else if (stat(target, &old)) {
        return errno == ENOENT && open_temporary(file, target, NULL);
    } else if (S_ISREG(old.st_mode) && !is_descriptor_link(target)) {
        return open_temporary(file, target, &old);
    } else {
        file->descriptor =
            open(target, O_WRONLY | O_NOCTTY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
    }
    return file->descriptor >= 0;
}

struct output_file *output_file_open(const char *path, struct error *err)
{
    struct output_file *file = allocate(1, sizeof *file);
    file->name = arena_string(&file->arena, path);
    file->descriptor = -1;
    if (!open_destination(file, path))
        fail_with_errno(file, err);
    else if (isatty(file->descriptor))
        error_set(err, "%s is a terminal; redirect it, or name a file with -o", file->name);
    else
        return file;
    output_file_discard(file);
    return NULL;
}

bool output_file_write(struct output_file *file, const void *data, size_t size, struct error *err)
{
    return descriptor_write(file->descriptor, data, size) || fail_with_errno(file, err);
}

bool output_file_commit(struct output_file *file, struct error *err)
{
    bool done =
        !close(file->descriptor) && (!file->target || !rename(*file->temporary, file->target));
    file->descriptor = -1;
    if (!done)
        fail_with_errno(file, err);
    else if (file->target)
        unlist_temporary(file);
    output_file_discard(file);
    return done;
}

void output_file_discard(struct output_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary) {
        unlink(*file->temporary);
        unlist_temporary(file);
    }
    arena_free(&file->arena);
    free(file);
}

bool output_file_finish(struct output_file *file, bool is_whole, struct error *err)
{
    if (is_whole)
        return output_file_commit(file, err);
    output_file_discard(file);
    return false;
}

bool output_file_save(const char *path, const void *data, size_t size, struct error *err)
{
    struct output_file *file = output_file_open(path, err);
    return file && output_file_finish(file, output_file_write(file, data, size, err), err);
}

void output_file_abandon(void)
{
    abandoned = true;
    while (files_being_made)
        sched_yield();
    for (size_t i = 0; i < MAX_OPEN; i++) {
        const char *path = temporary_paths[i];
        if (path)
            unlink(path);
    }
}
