/* folder_lock.h: lets processes take turns at rewriting a file. The lock is on its folder, since
 * the file itself is replaced. It leaves nothing on the disk, and ends with its process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct folder_lock {
    intptr_t handle;
};

/* Waits until no other process holds the folder's lock. After a failure, errno gives the cause. */
bool folder_lock_take(struct folder_lock *lock, const char *folder);
void folder_lock_release(struct folder_lock *lock);
