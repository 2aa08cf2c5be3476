#include "files/file_log.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "files/path.h"
#include "platform/threads.h"
#include "platform/watch.h"

#include <errno.h>
#include <string.h>

/* A save is several events, so a round starts only after so many quiet milliseconds. A writer that
 * still has its file open is given longer. A folder that is never quiet holds nothing up for ever.
 */
enum { PAUSE_AFTER_SAVE = 10, PAUSE_IN_WRITING = 300 };
#define MAX_SETTLING_SECONDS 1.0

enum question { ASK_TYPE, ASK_LINK_TYPE, ASK_VERSION, ASK_NAMES, QUESTION_COUNT };

struct entry {
    const char *path;
    enum question question;
    uint64_t answer; /* It is a hash, and 0 if there was no such file. */
};

struct file_log {
    struct arena *wrappers; /* It holds the sources of one round. */
    struct mutex lock;      /* It guards all that follows. */
    struct arena *arena;
    struct dictionary *asked[QUESTION_COUNT];
    LIST(struct entry) entries;
    size_t needed_count; /* So many entries were there when the log was last filled afresh. */
};

struct logged_files {
    struct file_source source;
    const struct file_source *inner;
    struct file_log *log;
};

static void clear(struct file_log *log)
{
    arena_free(log->arena);
    *log = (struct file_log){log->wrappers, .lock = MUTEX_INITIALIZER, .arena = log->arena};
    for (size_t i = 0; i < QUESTION_COUNT; i++)
        log->asked[i] = dictionary_new(log->arena);
}

struct file_log *file_log_new(struct arena *arena)
{
    struct file_log *log = ARENA_NEW(arena, struct file_log);
    *log = (struct file_log){arena_child(arena), .arena = arena_child(arena)};
    clear(log);
    return log;
}

/* Names come in any order, so their hashes are summed. Hidden files are editors' and our own
 * temporary ones, and no search takes them. */
static void add_name(void *sum, const char *name)
{
    if (name[0] != '.')
        *(uint64_t *)sum += digest_of(name, strlen(name)).low;
}

static uint64_t ask(const char *path, enum question question)
{
    if (question == ASK_NAMES) {
        uint64_t sum = 1;
        return disk_files.list(&disk_files, path, add_name, &sum) ? sum : 0;
    }
    struct file_status status;
    enum link_rule rule = question == ASK_LINK_TYPE ? KEEP_LINK : FOLLOW_LINK;
    if (!file_get_status(&disk_files, path, rule, &status))
        return 0;
    /* A folder that takes another's place has to be watched afresh, and a link may lead elsewhere.
     * But a regular file that was only looked at may be an output, and is replaced without harm. */
    uint64_t facts[] = {status.type, 0, 0, 0};
    if (question == ASK_VERSION || status.type != FILE_REGULAR) {
        facts[1] = status.identity.device;
        facts[2] = status.identity.inode;
    }
    if (question == ASK_VERSION)
        facts[3] = status.version;
    return digest_of(facts, sizeof facts).low;
}

/* The first answer is kept, so a file that changes in the middle of a run counts as changed. It is
 * taken before the caller's own, for the same reason. */
static void add_question(const struct logged_files *files, const char *path, enum question question)
{
    struct file_log *log = files->log;
    mutex_lock(&log->lock);
    if (dictionary_add_key(log->asked[question], path)) {
        struct entry entry = {arena_string(log->arena, path), question, ask(path, question)};
        ARENA_APPEND(log->arena, log->entries, entry);
    }
    mutex_unlock(&log->lock);
}

static bool get_status(const struct file_source *source, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    const struct logged_files *files = (const struct logged_files *)source;
    add_question(files, path, rule == KEEP_LINK ? ASK_LINK_TYPE : ASK_TYPE);
    return files->inner->status(files->inner, path, rule, status);
}

static bool list_folder(const struct file_source *source, const char *folder, name_visitor visit,
                        void *context)
{
    const struct logged_files *files = (const struct logged_files *)source;
    add_question(files, folder, ASK_NAMES);
    return files->inner->list(files->inner, folder, visit, context);
}

static struct byte_source *open_file(const struct file_source *source, const char *path,
                                     struct error *err)
{
    const struct logged_files *files = (const struct logged_files *)source;
    add_question(files, path, ASK_VERSION);
    return files->inner->open(files->inner, path, err);
}

static bool allows(const struct file_source *source, const char *path, struct error *err)
{
    const struct logged_files *files = (const struct logged_files *)source;
    if (file_is_allowed(files->inner, path, err))
        return true;
    /* It may be a link that is later made to lead somewhere else. */
    add_question(files, path, ASK_VERSION);
    return false;
}

const struct file_source *file_log_wrap(struct file_log *log, const struct file_source *files)
{
    struct logged_files *logged = ARENA_NEW(log->wrappers, struct logged_files);
    *logged = (struct logged_files){
        {files->name, get_status, list_folder, open_file, allows}, files, log};
    return &logged->source;
}

static bool has_changed(const struct file_log *log)
{
    for (size_t i = 0; i < log->entries.count; i++) {
        struct entry entry = log->entries.items[i];
        if (ask(entry.path, entry.question) != entry.answer)
            return true;
    }
    return false;
}

struct watch_set {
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
        if (!watcher_add(folder, WATCH_ENTRIES))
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
        } else if (file_is_folder(&disk_files, path) && !watcher_add(path, WATCH_MOVES)) {
            set->failure = errno;
        }
    }
}

static void add_entry_watches(struct watch_set *set, struct entry entry)
{
    add_way(set, entry.path, 0);
    /* A folder's own watch tells of its removal, so its parent, which may be busy, is left out. */
    if (entry.question != ASK_VERSION && file_is_folder(&disk_files, entry.path))
        add_folder(set, entry.path);
    else
        add_folder(set, parent_of(&set->arena, entry.path));
    if (entry.question == ASK_VERSION && !watcher_add(entry.path, WATCH_CONTENT))
        set->failure = errno;
}

/* Returns the errno of a failure, or 0. */
static int set_watches(const struct file_log *log)
{
    if (!watcher_reset())
        return errno;
    struct watch_set set = {0};
    set.folders = dictionary_new(&set.arena);
    set.followed = dictionary_new(&set.arena);
    for (size_t i = 0; i < log->entries.count; i++)
        add_entry_watches(&set, log->entries.items[i]);
    arena_free(&set.arena);
    return set.failure;
}

/* Sleeps until there is an event, unless the log is stale already, and then until they stop.
 * Returns the errno of a failure, or 0. */
static int await_events(const struct file_log *log)
{
    enum watch_event event = has_changed(log) ? WATCH_CHANGED : watcher_wait(WATCH_FOREVER);
    double deadline = process_clock() + MAX_SETTLING_SECONDS;
    while ((event == WATCH_CHANGED || event == WATCH_WRITING) && process_clock() < deadline)
        event = watcher_wait(event == WATCH_WRITING ? PAUSE_IN_WRITING : PAUSE_AFTER_SAVE);
    return event == WATCH_FAILED ? errno : 0;
}

/* The watches are set before the files are looked at, so no change can slip between the two. They
 * are set anew after each event, which may have made a folder. */
bool file_log_await_change(const struct file_log *log, struct error *err)
{
    int failure;
    do {
        failure = set_watches(log);
        if (!failure)
            failure = await_events(log);
    } while (!failure && !has_changed(log));
    bool is_at_limit = failure == ENOSPC || failure == EMFILE;
    return !failure ||
           FAIL(err, "cannot watch for changes: %s",
                is_at_limit ? "the system's limit on watched files is reached" : strerror(failure));
}

const struct dictionary *file_log_refresh(struct file_log *log, struct arena *arena)
{
    arena_free(log->wrappers);
    if (!log->needed_count)
        log->needed_count = log->entries.count;
    /* A log that is kept gathers files that are no longer used, and is dropped in time. */
    bool is_kept = log->entries.count <= 2 * log->needed_count;
    struct dictionary *edited = dictionary_new(arena);
    for (size_t i = 0; is_kept && i < log->entries.count; i++) {
        struct entry *entry = &log->entries.items[i];
        uint64_t answer = ask(entry->path, entry->question);
        if (answer == entry->answer)
            continue;
        is_kept = entry->question == ASK_VERSION && answer && entry->answer;
        dictionary_add_key(edited, entry->path);
        entry->answer = answer;
    }
    if (is_kept)
        return edited;
    clear(log);
    return NULL;
}
