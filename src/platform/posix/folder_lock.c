#include "platform/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool folder_lock_take(struct folder_lock *lock, const char *folder)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    while (flock(descriptor, LOCK_EX) != 0) {
        int cause = errno;
        if (cause == EINTR)
            continue;
        close(descriptor);
        errno = cause;
        return false;
    }
    lock->handle = descriptor;
    return true;
}

void folder_lock_release(struct folder_lock *lock)
{
    close((int)lock->handle);
}
