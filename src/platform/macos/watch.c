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

static int queue = -1;
static int *descriptors;
static size_t descriptor_count;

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

bool watcher_reset(void)
{
    allow_many_descriptors();
    while (descriptor_count)
        close(descriptors[--descriptor_count]);
    if (queue < 0)
        queue = kqueue();
    return queue >= 0;
}

bool watcher_add(const char *path, enum watch_scope scope)
{
    int descriptor = open(path, O_EVTONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return errno != EMFILE && errno != ENFILE;
    int *grown = realloc(descriptors, (descriptor_count + 1) * sizeof *descriptors);
    if (!grown)
        return false;
    descriptors = grown;
    descriptors[descriptor_count++] = descriptor;
    uint32_t events = scope == WATCH_MOVES ? 0 : NOTE_WRITE | NOTE_EXTEND | NOTE_ATTRIB;
    struct kevent request = {
        .ident = (uintptr_t)descriptor,
        .filter = EVFILT_VNODE,
        .flags = EV_ADD | EV_CLEAR,
        .fflags = events | NOTE_DELETE | NOTE_RENAME | NOTE_REVOKE,
    };
    return kevent(queue, &request, 1, NULL, 0, NULL) >= 0 || errno != ENOMEM;
}

enum watch_event watcher_wait(int milliseconds)
{
    struct timespec patience = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    struct kevent events[EVENTS_AT_ONCE];
    int count = kevent(queue, NULL, 0, events, EVENTS_AT_ONCE,
                       milliseconds == WATCH_FOREVER ? NULL : &patience);
    if (count < 0)
        return errno == EINTR ? WATCH_CHANGED : WATCH_FAILED;
    return count ? WATCH_CHANGED : WATCH_QUIET;
}
