/* Nothing can remove the temporary file of a process that is killed outright. So the file's name
 * follows from its target's, and its writer holds a lock on it. The next run that writes the same
 * target meets the file, and removes it if nobody holds the lock. */
#include "platform/temporary_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_START ".tmrender-"

enum { PERMISSION_BITS = 0777, NEW_FILE_PERMISSIONS = 0666, MAX_NAME_SIZE = 48 };

/* This is what a signal handler must remove. The handler may run on any thread while the others go
 * on, so it first waits for files that are being made to be listed. */
static _Atomic(char *) paths[MAX_TEMPORARY_FILES];
static atomic_int files_being_made;
static atomic_bool abandoned;

/* The process is ending on another thread, which may be reading any listed name. */
static void stop_if_abandoned(void)
{
    while (abandoned)
        pause();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the list takes the path over, and frees it. */
static int add_to_list(char *path)
{
    for (int place = 0;; place = (place + 1) % MAX_TEMPORARY_FILES) {
        char *none = NULL;
        if (atomic_compare_exchange_strong(&paths[place], &none, path))
            return place;
    }
}

static void remove_from_list(const struct temporary_file *file)
{
    char *path = atomic_exchange(&paths[file->place], NULL);
    stop_if_abandoned();
    free(path);
}

static bool create_listed(struct temporary_file *file, char *path, mode_t permissions)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    files_being_made++;
    file->descriptor = -1;
    if (!abandoned)
        file->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (file->descriptor >= 0)
        file->place = add_to_list(path);
    files_being_made--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    stop_if_abandoned();
    return file->descriptor >= 0;
}

bool system_remove_if_left_behind(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    int length = 0;
    sscanf(name, NAME_START "%*8[0-9a-f]-%*[0-9]%n", &length);
    if (!length || name[length])
        return false;
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    /* By the time that it is locked, the path may name another file. */
    struct stat opened, named;
    bool is_left_behind = !flock(descriptor, LOCK_EX | LOCK_NB) && !fstat(descriptor, &opened) &&
                          !lstat(path, &named) && opened.st_ino == named.st_ino;
    bool is_removed = is_left_behind && !unlink(path);
    close(descriptor);
    return is_removed;
}

/* Fails with EEXIST if the path is another writer's. A file system may have no locks, and then no
 * file there is taken for one that was left behind. */
static bool create_locked(struct temporary_file *file, char *path, mode_t permissions)
{
    while (!create_listed(file, path, permissions)) {
        int cause = errno;
        bool is_free = cause == EEXIST && system_remove_if_left_behind(path);
        errno = cause;
        if (!is_free)
            return false;
    }
    flock(file->descriptor, LOCK_EX);
    /* Another writer may have come upon the file before it was locked. */
    struct stat status;
    if (fstat(file->descriptor, &status) || status.st_nlink)
        return true;
    paths[file->place] = NULL;
    stop_if_abandoned();
    close(file->descriptor);
    errno = EEXIST;
    return false;
}

static unsigned hash_name(const char *name)
{
    unsigned hash = 0;
    for (; *name; name++)
        hash = 131 * hash + (unsigned char)*name;
    return hash;
}

/* Some file systems have no owners or permissions, and only root may give a file away, so none of
 * this can fail. */
static void copy_ownership(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid))
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    fchmod(descriptor, old->st_mode & PERMISSION_BITS);
}

bool temporary_file_create(struct temporary_file *file, const char *target, bool replaces)
{
    struct stat old;
    if (replaces)
        replaces = !lstat(target, &old) && S_ISREG(old.st_mode);
    mode_t permissions = replaces ? old.st_mode & PERMISSION_BITS : NEW_FILE_PERMISSIONS;

    const char *slash = strrchr(target, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - target) : 0;
    char *path = malloc(folder_length + MAX_NAME_SIZE);
    if (!path)
        return false;
    memcpy(path, target, folder_length);
    unsigned hash = hash_name(target + folder_length), serial = 0;
    bool created;
    do {
        snprintf(path + folder_length, MAX_NAME_SIZE, NAME_START "%08x-%u", hash, serial++);
        created = create_locked(file, path, permissions);
    } while (!created && errno == EEXIST);

    if (!created)
        free(path);
    else if (replaces)
        copy_ownership(file->descriptor, &old);
    return created;
}

bool temporary_file_commit(struct temporary_file *file, const char *target)
{
    const char *path = paths[file->place];
    /* Only closing tells of some failed writes, and the copy keeps the lock until the renaming. */
    int lock_holder = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    bool committed = !close(file->descriptor) && !rename(path, target);
    int cause = errno;
    if (!committed)
        unlink(path);
    remove_from_list(file);
    if (lock_holder >= 0)
        close(lock_holder);
    errno = cause;
    return committed;
}

void temporary_file_discard(struct temporary_file *file)
{
    unlink(paths[file->place]);
    remove_from_list(file);
    close(file->descriptor);
}

void temporary_files_abandon(void)
{
    abandoned = true;
    while (files_being_made)
        sched_yield();
    for (int place = 0; place < MAX_TEMPORARY_FILES; place++) {
        const char *path = paths[place];
        if (path)
            unlink(path);
    }
}

/* A signal handler cannot list a folder, and a child may still be writing in it. So a shell removes
 * the folder when it reads a line, or when the pipe that it reads has no writer left. */
bool temporary_folder_create(struct temporary_folder *folder)
{
    static const char script[] =
        "trap '' HUP INT QUIT TERM; read -r line; command -p rm -rf \"$0\"";
    const char *parent = getenv("TMPDIR");
    snprintf(folder->path, sizeof folder->path, "%s/tmrender-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder->path))
        return false;
    const char *const arguments[] = {"/bin/sh", "-c", script, folder->path, NULL};
    if (!child_process_start(&folder->remover, arguments, (const char *const[]){NULL})) {
        rmdir(folder->path);
        return false;
    }
    /* Later children inherit the pipe, so the shell waits for them too. */
    fcntl(folder->remover.input, F_SETFD, 0);
    return true;
}

void temporary_folder_remove(struct temporary_folder *folder)
{
    (void)!write(folder->remover.input, "\n", 1);
    child_process_finish(&folder->remover);
    if (folder->remover.errors >= 0)
        close(folder->remover.errors);
}
