/* Windows cannot lock a folder, so the lock is a mutex that is named after the folder's identity.
 * It holds among the processes of one machine. */
#include "platform/folder_lock.h"

#include "platform/windows/win32.h"

#include <stdio.h>

bool folder_lock_take(struct folder_lock *lock, const char *folder)
{
    struct file_status status;
    if (!system_status(folder, FOLLOW_LINK, &status))
        return false;
    wchar_t name[MAX_PATH];
    swprintf(name, MAX_PATH, L"Global\\tmrender-%llx-%llx", status.identity.device,
             status.identity.inode);
    HANDLE mutex = CreateMutexW(NULL, FALSE, name);
    if (!mutex)
        return fail_with_last_error();
    WaitForSingleObject(mutex, INFINITE);
    lock->handle = (intptr_t)mutex;
    return true;
}

void folder_lock_release(struct folder_lock *lock)
{
    ReleaseMutex((HANDLE)lock->handle);
    CloseHandle((HANDLE)lock->handle);
}
