/* kqueue tells a folder only of entries that come and go, so each file is watched as well. Every
 * watch holds a descriptor. */
#include "platform/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/event.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <sys/syslimits.h>
#include <time.h>
#include <unistd.h>

enum { EVENTS_AT_ONCE = 256 };

struct watch {
    int descriptor;
    struct watch *next;
};

struct watcher {
    int queue;
    struct watch *watches;
};

/* A process starts with a limit of only 256. */
static void allow_many_descriptors(void)
{
    int most = OPEN_MAX;
    size_t size = sizeof most;
    sysctlbyname("kern.maxfilesperproc", &most, &size, NULL, 0);
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= (rlim_t)most)
        return;
    limit.rlim_cur = limit.rlim_max < (rlim_t)most ? limit.rlim_max : (rlim_t)most;
    setrlimit(RLIMIT_NOFILE, &limit);
}

struct watcher *watcher_new(void)
{
    allow_many_descriptors();
    struct watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return NULL;
    watcher->queue = kqueue();
    if (watcher->queue >= 0)
        return watcher;
    free(watcher);
    return NULL;
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    while (watcher->watches) {
        struct watch *watch = watcher->watches;
        watcher->watches = watch->next;
        close(watch->descriptor);
        free(watch);
    }
    close(watcher->queue);
    free(watcher);
}

static bool add_watch(struct watcher *watcher, const char *path, uint32_t events)
{
    int descriptor = open(path, O_EVTONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return errno != EMFILE && errno != ENFILE;
    struct watch *watch = malloc(sizeof *watch);
    if (!watch) {
        close(descriptor);
        return false;
    }
    *watch = (struct watch){descriptor, watcher->watches};
    watcher->watches = watch;
    struct kevent request = {
        .ident = (uintptr_t)descriptor,
        .filter = EVFILT_VNODE,
        .flags = EV_ADD | EV_CLEAR,
        .fflags = events | NOTE_DELETE | NOTE_RENAME | NOTE_REVOKE,
    };
    return kevent(watcher->queue, &request, 1, NULL, 0, NULL) >= 0 || errno != ENOMEM;
}

bool watcher_add_ancestor(struct watcher *watcher, const char *path)
{
    return add_watch(watcher, path, 0);
}

bool watcher_add_file(struct watcher *watcher, const char *path)
{
    return add_watch(watcher, path, NOTE_WRITE | NOTE_EXTEND | NOTE_ATTRIB);
}

bool watcher_add_folder(struct watcher *watcher, const char *path)
{
    return watcher_add_file(watcher, path);
}

enum watch_event watcher_wait(struct watcher *watcher, int milliseconds)
{
    struct timespec patience = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    struct kevent events[EVENTS_AT_ONCE];
    int count = kevent(watcher->queue, NULL, 0, events, EVENTS_AT_ONCE,
                       milliseconds == WATCH_FOREVER ? NULL : &patience);
    if (count < 0)
        return errno == EINTR ? WATCH_CHANGED : WATCH_FAILED;
    return count ? WATCH_CHANGED : WATCH_QUIET;
}
