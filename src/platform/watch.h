/* watch.h: sleeps until something happens in some folders. It does not say what happened, so the
 * caller looks at its files again, and an event that means nothing does no harm. A process has
 * one watcher, which belongs to one thread. After a failure, errno gives the cause. */
#pragma once

#include <stdbool.h>

enum { WATCH_FOREVER = -1 };

enum watch_event {
    WATCH_QUIET,   /* The time ran out. */
    WATCH_CHANGED, /* Something was saved, made, renamed or removed. */
    WATCH_WRITING, /* The same, and the last writer has not finished. Not all systems can tell. */
    WATCH_FAILED,
};

enum watch_scope {
    /* A folder's being renamed or removed, which a watch on a folder below it does not tell. */
    WATCH_MOVES,
    WATCH_ENTRIES, /* A folder and its entries, but not those of its subfolders. */
    /* A file whose folder is watched. Only some systems do not tell a folder of writes. */
    WATCH_CONTENT,
};

/* Starts afresh, with nothing watched. */
bool watcher_reset(void);
/* It is no failure if the path is gone or cannot be read. */
bool watcher_add(const char *path, enum watch_scope scope);
/* Takes the events that have come since the last call, waiting for one if there are none. */
enum watch_event watcher_wait(int milliseconds);
