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

struct watcher {
    HANDLE port;
    struct folder *folders;
};

struct watcher *watcher_new(void)
{
    HANDLE port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    if (!port) {
        fail_with_last_error();
        return NULL;
    }
    struct watcher *watcher = calloc(1, sizeof *watcher);
    watcher->port = port;
    return watcher;
}

/* Returns the next folder whose request has completed, or NULL if the time runs out. */
static struct folder *take_completed(const struct watcher *watcher, DWORD milliseconds)
{
    DWORD size;
    ULONG_PTR key;
    OVERLAPPED *request = NULL;
    GetQueuedCompletionStatus(watcher->port, &size, &key, &request, milliseconds);
    if (!request)
        return NULL;
    struct folder *folder = (struct folder *)key;
    folder->is_waiting = false;
    return folder;
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    /* Windows may write to a folder's record until its cancelled request has completed. */
    size_t waiting = 0;
    for (struct folder *folder = watcher->folders; folder; folder = folder->next) {
        waiting += folder->is_waiting;
        CancelIoEx(folder->handle, NULL);
    }
    for (; waiting; waiting--)
        take_completed(watcher, INFINITE);
    while (watcher->folders) {
        struct folder *folder = watcher->folders;
        watcher->folders = folder->next;
        CloseHandle(folder->handle);
        free(folder);
    }
    CloseHandle(watcher->port);
    free(watcher);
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

bool watcher_add_folder(struct watcher *watcher, const char *path)
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide) || wide.is_device)
        return true;
    HANDLE handle = open_existing(&wide, FILE_LIST_DIRECTORY, FILE_FLAG_OVERLAPPED);
    if (handle == INVALID_HANDLE_VALUE)
        return errno != ENOMEM && errno != EMFILE;
    struct folder *folder = malloc(sizeof *folder);
    *folder = (struct folder){.handle = handle, .next = watcher->folders};
    watcher->folders = folder;
    if (!CreateIoCompletionPort(handle, watcher->port, (ULONG_PTR)folder, 0))
        return fail_with_last_error();
    request_changes(folder);
    return true;
}

/* Windows renames no folder while one below it is open, as a watched one is. */
bool watcher_add_ancestor(struct watcher *watcher, const char *path)
{
    return watcher_add_file(watcher, path);
}

bool watcher_add_file(struct watcher *watcher, const char *path)
{
    (void)watcher;
    (void)path;
    return true;
}

enum watch_event watcher_wait(struct watcher *watcher, int milliseconds)
{
    DWORD patience = milliseconds == WATCH_FOREVER ? INFINITE : (DWORD)milliseconds;
    struct folder *folder = take_completed(watcher, patience);
    if (folder) {
        request_changes(folder);
        return WATCH_CHANGED;
    }
    if (GetLastError() == WAIT_TIMEOUT)
        return WATCH_QUIET;
    fail_with_last_error();
    return WATCH_FAILED;
}
