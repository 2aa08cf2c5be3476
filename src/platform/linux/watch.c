#include "platform/watch.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { EVENT_BUFFER_SIZE = 64 * 1024 };

struct watcher {
    int descriptor;
};

struct watcher *watcher_new(void)
{
    struct watcher *watcher = malloc(sizeof *watcher);
    if (!watcher)
        return NULL;
    watcher->descriptor = inotify_init1(IN_CLOEXEC);
    if (watcher->descriptor >= 0)
        return watcher;
    free(watcher);
    return NULL;
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    close(watcher->descriptor);
    free(watcher);
}

static bool add_watch(struct watcher *watcher, const char *folder, uint32_t events)
{
    events |= IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_MASK_ADD;
    if (inotify_add_watch(watcher->descriptor, folder, events) >= 0)
        return true;
    return errno != ENOSPC && errno != ENOMEM;
}

bool watcher_add_folder(struct watcher *watcher, const char *path)
{
    return add_watch(watcher, path,
                     IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE);
}

bool watcher_add_ancestor(struct watcher *watcher, const char *path)
{
    return add_watch(watcher, path, 0);
}

bool watcher_add_file(struct watcher *watcher, const char *path)
{
    (void)watcher;
    (void)path;
    return true;
}

enum watch_event watcher_wait(struct watcher *watcher, int milliseconds)
{
    struct pollfd request = {.fd = watcher->descriptor, .events = POLLIN};
    int ready = poll(&request, 1, milliseconds);
    if (ready < 0)
        return errno == EINTR ? WATCH_CHANGED : WATCH_FAILED;
    if (!ready)
        return WATCH_QUIET;
    alignas(struct inotify_event) char events[EVENT_BUFFER_SIZE];
    ssize_t size = read(watcher->descriptor, events, sizeof events);
    if (size < 0)
        return WATCH_FAILED;
    uint32_t last_mask = 0;
    for (size_t offset = 0; offset < (size_t)size;) {
        const struct inotify_event *event = (const void *)(events + offset);
        last_mask = event->mask;
        offset += sizeof *event + event->len;
    }
    return last_mask & IN_MODIFY ? WATCH_WRITING : WATCH_CHANGED;
}
