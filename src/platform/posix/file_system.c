#include "platform/file_system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

_Static_assert(PATH_MAX <= MAX_PATH_SIZE, "realpath() may fill PATH_MAX bytes");

void system_trust_share_of(const char *path)
{
    (void)path;
}

void system_hide_other_shares(void)
{
}

static enum file_type type_of(mode_t mode)
{
    if (S_ISREG(mode))
        return FILE_REGULAR;
    if (S_ISDIR(mode))
        return FILE_FOLDER;
    return S_ISLNK(mode) ? FILE_LINK : FILE_SPECIAL;
}

bool system_status(const char *path, enum link_rule rule, struct file_status *status)
{
    struct stat found;
    if (rule == FOLLOW_LINK ? stat(path, &found) : lstat(path, &found))
        return false;
    /* Programs can set the time of modification, but not that of the last change. */
    struct timespec time = found.st_ctim;
    uint64_t changed = (uint64_t)time.tv_sec << 30 | (uint64_t)time.tv_nsec;
    *status = (struct file_status){
        .type = type_of(found.st_mode),
        .size = found.st_size,
        .identity = {(uint64_t)found.st_dev, found.st_ino},
        .version = changed ^ (uint64_t)found.st_size << 32,
    };
    return true;
}

bool system_list_folder(const char *path, name_visitor visit, void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (;;) {
        /* Only errno tells a failed read from the end of the folder. */
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            break;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    }
    int cause = errno;
    closedir(folder);
    errno = cause;
    return !cause;
}

bool system_real_path(const char *path, char real[MAX_PATH_SIZE])
{
    return realpath(path, real);
}

static bool stands_for_open_file(const char *link)
{
    struct stat status;
    struct stat descriptors;
    if (lstat(link, &status) || stat("/dev/fd/", &descriptors))
        return false;
    return status.st_dev == descriptors.st_dev;
}

bool system_read_link(const char *path, char target[MAX_PATH_SIZE])
{
    ssize_t length = readlink(path, target, MAX_PATH_SIZE - 1);
    if (length < 0)
        return false;
    target[length] = 0;
    return !stands_for_open_file(path);
}

bool system_may_write(const char *path)
{
    return !access(path, W_OK);
}

bool system_make_folder(const char *path)
{
    return !mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) || errno == EEXIST;
}

bool system_patch_file(const char *path, int64_t offset, const void *data, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_written = pwrite(descriptor, data, size, offset) == (ssize_t)size;
    bool is_closed = !close(descriptor);
    return is_written && is_closed;
}

bool system_remove_file(const char *path)
{
    return !unlink(path);
}

bool system_remove_folder(const char *path)
{
    return !rmdir(path);
}

bool folder_lock_take(const char *folder, intptr_t *lock)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *lock = descriptor;
    bool is_taken = descriptor >= 0 && !flock(descriptor, LOCK_EX);
    if (!is_taken && descriptor >= 0)
        close(descriptor);
    return is_taken;
}

void folder_lock_release(intptr_t lock)
{
    close((int)lock);
}
