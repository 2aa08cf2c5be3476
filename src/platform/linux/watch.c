#include "platform/watch.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { EVENT_BUFFER_SIZE = 64 * 1024 };

static int queue = -1;

bool watcher_reset(void)
{
    if (queue >= 0)
        close(queue);
    queue = inotify_init1(IN_CLOEXEC);
    return queue >= 0;
}

bool watcher_add(const char *path, enum watch_scope scope)
{
    uint32_t events = IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_MASK_ADD;
    if (scope == WATCH_ENTRIES)
        events |= IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;
    if (scope == WATCH_CONTENT || inotify_add_watch(queue, path, events) >= 0)
        return true;
    return errno != ENOSPC && errno != ENOMEM;
}

enum watch_event watcher_wait(int milliseconds)
{
    struct pollfd request = {.fd = queue, .events = POLLIN};
    int ready = poll(&request, 1, milliseconds);
    if (ready < 0)
        return errno == EINTR ? WATCH_CHANGED : WATCH_FAILED;
    if (!ready)
        return WATCH_QUIET;
    alignas(struct inotify_event) char events[EVENT_BUFFER_SIZE];
    ssize_t size = read(queue, events, sizeof events);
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
