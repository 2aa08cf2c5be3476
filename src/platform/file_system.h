/* file_system.h: the system's files and folders. Paths are UTF-8, with slashes between their parts.
 * After a failure, errno gives the cause. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A path of this many bytes is too long for the system. */
enum { MAX_PATH_SIZE = 4096 };
/* A path that leads through more symbolic links than this is taken for a loop. */
enum { MAX_LINKS = 40 };

enum file_type { FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_SPECIAL };
enum link_rule { FOLLOW_LINK, KEEP_LINK };

/* Tells files apart however they are named. It has no padding, so it can be a dictionary's key. */
struct file_identity {
    uint64_t device, inode;
};

struct file_status {
    enum file_type type;
    int64_t size;
    struct file_identity identity;
    uint64_t version; /* It changes whenever the file does. */
};

typedef void (*name_visitor)(void *context, const char *name);

/* Merely looking at //server/share/file makes Windows log in there as the user, which a stranger's
 * map must not bring about. After the second of these calls, no share exists but those of the paths
 * that were given to the first. Elsewhere they do nothing. Call them before any thread starts. */
void system_trust_share_of(const char *path);
void system_hide_other_shares(void);

bool system_status(const char *path, enum link_rule rule, struct file_status *status);
/* Visits the names in a folder, but for "." and "..", in no particular order. */
bool system_list_folder(const char *path, name_visitor visit, void *context);
/* Gives the absolute path of a file that exists, with no symbolic link in it. */
bool system_real_path(const char *path, char real[MAX_PATH_SIZE]);
/* Fails if `path` is no symbolic link, or is one such as /dev/fd/1 that stands for an open file. */
bool system_read_link(const char *path, char target[MAX_PATH_SIZE]);
/* Whether permissions let this process write the file. */
bool system_may_write(const char *path);

/* It is no failure if the folder exists. */
bool system_make_folder(const char *path);
/* Replaces a few bytes inside a regular file. */
bool system_patch_file(const char *path, int64_t offset, const void *data, size_t size);
bool system_remove_file(const char *path);
/* Removes the file if it is a temporary one of a run that was killed, and tells whether it did. */
bool system_remove_if_left_behind(const char *path);
/* Fails unless the folder is empty. */
bool system_remove_folder(const char *path);

/* Lets processes take turns at rewriting a file. The lock is on its folder, since the file itself
 * is replaced. It leaves nothing on the disk, and ends with its process. This waits until no other
 * process holds it. */
bool folder_lock_take(const char *folder, intptr_t *lock);
void folder_lock_release(intptr_t lock);
