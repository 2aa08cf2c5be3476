/* watch.h: sleeps until something happens in some folders. It does not say what happened, so the
 * caller looks at its files again, and an event that means nothing does no harm. A watcher belongs
 * to one thread. After a failure, errno gives the cause. */
#pragma once

#include <stdbool.h>

enum { WATCH_FOREVER = -1 };

enum watch_event {
    WATCH_QUIET,   /* The time ran out. */
    WATCH_CHANGED, /* Something was saved, made, renamed or removed. */
    WATCH_WRITING, /* The same, and the last writer has not finished. Not all systems can tell. */
    WATCH_FAILED,
};

struct watcher;

/* Returns NULL on failure. */
struct watcher *watcher_new(void);
void watcher_free(struct watcher *watcher); /* accepts NULL */

/* Watches the folder itself and its entries, but not those of its subfolders. It is no failure if
 * the folder is gone or cannot be read. */
bool watcher_add_folder(struct watcher *watcher, const char *path);
/* Watches a folder only for its being renamed or removed, which a watch on a folder below it does
 * not tell. */
bool watcher_add_ancestor(struct watcher *watcher, const char *path);
/* Watches the content of a file whose folder has been added. Only a system that does not tell a
 * folder of writes to its files has anything to do. It is no failure if the file is gone. */
bool watcher_add_file(struct watcher *watcher, const char *path);

/* Takes the events that have come since the last call, waiting for one if there are none. */
enum watch_event watcher_wait(struct watcher *watcher, int milliseconds);
