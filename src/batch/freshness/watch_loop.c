#include "batch/freshness/watch_loop.h"

#include "base/dictionary.h"
#include "files/path.h"
#include "platform/heap.h"
#include "platform/watch.h"

#include <errno.h>
#include <string.h>

/* A save is several events, so a round starts only after so many quiet milliseconds. A writer that
 * still has its file open is given longer. A folder that is never quiet holds nothing up for ever.
 */
enum { PAUSE_AFTER_SAVE = 10, PAUSE_IN_WRITING = 300, MAX_LINKS = 40 };
#define MAX_SETTLING_SECONDS 1.0

struct watch_set {
    struct watcher *watcher;
    struct arena arena;
    struct dictionary *folders, *followed; /* They are the paths that have been dealt with. */
    int failure;                           /* It is the errno of a failure, or 0. */
};

/* Returns the folder that holds `path`, with no slash at its end, or NULL at the top. */
static const char *parent_of(struct arena *arena, const char *path)
{
    char *folder = path_folder(arena, path);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--)
        folder[length - 1] = 0;
    return strcmp(folder, path) ? folder : NULL;
}

/* In place of a missing folder, it watches the one in which that would appear. */
static void add_folder(struct watch_set *set, const char *folder)
{
    while (folder && dictionary_add_key(set->folders, folder)) {
        if (!watcher_add_folder(set->watcher, folder))
            set->failure = errno;
        if (file_is_folder(&disk_files, folder))
            return;
        folder = parent_of(&set->arena, folder);
    }
}

/* Each folder on the way to `path` can be moved. Each symbolic link there can be replaced, and so
 * can what it leads to. */
static void add_way(struct watch_set *set, const char *path, int depth)
{
    for (; path && dictionary_add_key(set->followed, path); path = parent_of(&set->arena, path)) {
        char target[MAX_PATH_SIZE];
        if (depth < MAX_LINKS && system_read_link(path, target)) {
            const char *next = path_beside(&set->arena, path, target);
            add_folder(set, parent_of(&set->arena, path));
            add_folder(set, parent_of(&set->arena, next));
            add_way(set, next, depth + 1);
        } else if (file_is_folder(&disk_files, path) && !watcher_add_ancestor(set->watcher, path)) {
            set->failure = errno;
        }
    }
}

static void add_path(struct watch_set *set, struct logged_path logged)
{
    add_way(set, logged.path, 0);
    /* A folder's own watch tells of its removal, so its parent, which may be busy, is left out. */
    if (logged.kind != LOGGED_CONTENT && file_is_folder(&disk_files, logged.path))
        add_folder(set, logged.path);
    else
        add_folder(set, parent_of(&set->arena, logged.path));
    if (logged.kind == LOGGED_CONTENT && !watcher_add_file(set->watcher, logged.path))
        set->failure = errno;
}

static bool fail_to_watch(int cause, struct error *err)
{
    bool is_at_limit = cause == ENOSPC || cause == EMFILE;
    return FAIL(err, "cannot watch for changes: %s",
                is_at_limit ? "the system's limit on watched files is reached" : strerror(cause));
}

static bool add_paths(struct watcher *watcher, const struct file_log *log, struct error *err)
{
    struct watch_set set = {.watcher = watcher};
    set.folders = dictionary_new(&set.arena);
    set.followed = dictionary_new(&set.arena);
    for (size_t i = 0; i < file_log_count(log); i++)
        add_path(&set, file_log_path(log, i));
    arena_free(&set.arena);
    return !set.failure || fail_to_watch(set.failure, err);
}

/* Sleeps until there is an event, unless the log is stale already, and then until they stop. */
static bool await_events(struct watcher *watcher, const struct file_log *log, struct error *err)
{
    enum watch_event event = WATCH_CHANGED;
    if (!file_log_has_changed(log))
        event = watcher_wait(watcher, WATCH_FOREVER);
    double deadline = process_clock() + MAX_SETTLING_SECONDS;
    while ((event == WATCH_CHANGED || event == WATCH_WRITING) && process_clock() < deadline)
        event = watcher_wait(watcher, event == WATCH_WRITING ? PAUSE_IN_WRITING : PAUSE_AFTER_SAVE);
    return event != WATCH_FAILED || fail_to_watch(errno, err);
}

/* The watches are set before the files are looked at, so no change can slip between the two. They
 * are set anew after each event, which may have made a folder. The last watcher is left in
 * `watcher`, since freeing one is slow and can wait until the work is done. */
static bool await_change(struct watcher **watcher, const struct file_log *log, struct error *err)
{
    do {
        watcher_free(*watcher);
        *watcher = watcher_new();
        if (!*watcher)
            return fail_to_watch(errno, err);
        if (!add_paths(*watcher, log, err))
            return false;
        if (!await_events(*watcher, log, err))
            return false;
    } while (!file_log_has_changed(log));
    return true;
}

void watch_loop_run(watched_work work, void *context, struct error *err)
{
    struct watcher *watcher = NULL;
    /* The logs of the last round and of this one take turns in these. */
    struct arena arenas[2] = {{0}};
    const struct file_log *last = NULL;
    size_t needed_count = 0;
    bool is_watching = true;
    for (size_t turn = 0; is_watching; turn = !turn) {
        struct file_log *log = file_log_new(&arenas[turn]);
        /* A log that is handed on gathers files that are no longer used, and is dropped in time. */
        bool hands_on = last && file_log_count(last) <= 2 * needed_count;
        const struct dictionary *edited = hands_on ? file_log_take_over(log, last) : NULL;
        arena_free(&arenas[!turn]);
        is_watching = work(context, log, edited, err);
        if (!edited)
            needed_count = file_log_count(log);
        heap_trim();
        if (is_watching)
            is_watching = await_change(&watcher, log, err);
        last = log;
    }
    arena_free(&arenas[0]);
    arena_free(&arenas[1]);
    watcher_free(watcher);
}
