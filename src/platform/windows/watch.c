/* Each folder has a request for changes outstanding, and all of them report to one completion
 * port. A plain wait could take only 64 folders. */
#include "platform/watch.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <stdlib.h>

struct folder {
    HANDLE handle;
    OVERLAPPED request;
    bool is_waiting;
    DWORD changes[256]; /* They are never read. If they overflow, the request still completes. */
    struct folder *next;
};

static HANDLE port;
static struct folder *folders;

/* Returns the next folder whose request has completed, or NULL if the time runs out. */
static struct folder *take_completed(DWORD milliseconds)
{
    DWORD size;
    ULONG_PTR key;
    OVERLAPPED *request = NULL;
    GetQueuedCompletionStatus(port, &size, &key, &request, milliseconds);
    if (!request)
        return NULL;
    struct folder *folder = (struct folder *)key;
    folder->is_waiting = false;
    return folder;
}

bool watcher_reset(void)
{
    /* Windows may write to a folder's record until its cancelled request has completed. */
    size_t waiting = 0;
    for (struct folder *folder = folders; folder; folder = folder->next) {
        waiting += folder->is_waiting;
        CancelIoEx(folder->handle, NULL);
    }
    for (; waiting; waiting--)
        take_completed(INFINITE);
    while (folders) {
        struct folder *folder = folders;
        folders = folder->next;
        CloseHandle(folder->handle);
        free(folder);
    }
    if (!port)
        port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    return port || fail_with_last_error();
}

static void request_changes(struct folder *folder)
{
    DWORD kinds = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                  FILE_NOTIFY_CHANGE_ATTRIBUTES | FILE_NOTIFY_CHANGE_SIZE |
                  FILE_NOTIFY_CHANGE_LAST_WRITE;
    folder->request = (OVERLAPPED){0};
    folder->is_waiting =
        ReadDirectoryChangesW(folder->handle, folder->changes, sizeof folder->changes, FALSE, kinds,
                              NULL, &folder->request, NULL);
}

/* Windows renames no folder while one below it is open, as a watched one is, and it tells a folder
 * of writes. So only entries need a watch. */
bool watcher_add(const char *path, enum watch_scope scope)
{
    struct wide_path wide;
    if (scope != WATCH_ENTRIES || !path_to_wide(path, &wide) || wide.is_device)
        return true;
    HANDLE handle = open_existing(&wide, FILE_LIST_DIRECTORY, FILE_FLAG_OVERLAPPED);
    if (handle == INVALID_HANDLE_VALUE)
        return errno != ENOMEM && errno != EMFILE;
    struct folder *folder = malloc(sizeof *folder);
    *folder = (struct folder){.handle = handle, .next = folders};
    folders = folder;
    if (!CreateIoCompletionPort(handle, port, (ULONG_PTR)folder, 0))
        return fail_with_last_error();
    request_changes(folder);
    return true;
}

enum watch_event watcher_wait(int milliseconds)
{
    DWORD patience = milliseconds == WATCH_FOREVER ? INFINITE : (DWORD)milliseconds;
    struct folder *folder = take_completed(patience);
    if (folder) {
        request_changes(folder);
        return WATCH_CHANGED;
    }
    if (GetLastError() == WAIT_TIMEOUT)
        return WATCH_QUIET;
    fail_with_last_error();
    return WATCH_FAILED;
}
