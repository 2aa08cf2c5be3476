#include "files/file_log.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum question { ASK_TYPE, ASK_LINK_TYPE, ASK_VERSION, ASK_NAMES, QUESTION_COUNT };

struct entry {
    const char *path;
    enum question question;
    uint64_t answer; /* It is a hash, and 0 if there was no such file. */
};

struct file_log {
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *asked[QUESTION_COUNT];
    LIST(struct entry) entries;
};

struct logged_files {
    struct file_source source;
    const struct file_source *inner;
    struct file_log *log;
};

static void release(void *log)
{
    arena_free(&((struct file_log *)log)->arena);
}

struct file_log *file_log_new(struct arena *arena)
{
    struct file_log *log = ARENA_NEW(arena, struct file_log);
    *log = (struct file_log){.lock = MUTEX_INITIALIZER};
    for (size_t i = 0; i < QUESTION_COUNT; i++)
        log->asked[i] = dictionary_new(&log->arena);
    arena_defer(arena, release, log);
    return log;
}

static uint64_t hash_status(const struct file_status *status, enum question question)
{
    /* A folder that takes another's place has to be watched afresh, and a link may lead elsewhere.
     * But a regular file that was only looked at may be an output, and is replaced without harm. */
    uint64_t facts[] = {status->type, 0, 0, 0};
    if (question == ASK_VERSION || status->type != FILE_REGULAR) {
        facts[1] = status->identity.device;
        facts[2] = status->identity.inode;
    }
    if (question == ASK_VERSION)
        facts[3] = status->version;
    return digest_of(facts, sizeof facts).low;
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
    return file_get_status(&disk_files, path, rule, &status) ? hash_status(&status, question) : 0;
}

/* The first answer is kept, so a file that changes in the middle of a run counts as changed. */
static void add_entry(struct file_log *log, struct entry entry)
{
    int saved_errno = errno;
    mutex_lock(&log->lock);
    if (dictionary_add_key(log->asked[entry.question], entry.path)) {
        entry.path = arena_string(&log->arena, entry.path);
        ARENA_APPEND(&log->arena, log->entries, entry);
    }
    mutex_unlock(&log->lock);
    errno = saved_errno;
}

/* Asks the disk, unless the log has the answer already. */
static void add_question(const struct logged_files *files, const char *path, enum question question)
{
    mutex_lock(&files->log->lock);
    bool was_asked = dictionary_find(files->log->asked[question], path, strlen(path));
    mutex_unlock(&files->log->lock);
    if (!was_asked)
        add_entry(files->log, (struct entry){path, question, ask(path, question)});
}

static bool get_status(const struct file_source *source, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    const struct logged_files *files = (const struct logged_files *)source;
    enum question question = rule == KEEP_LINK ? ASK_LINK_TYPE : ASK_TYPE;
    bool exists = files->inner->status(files->inner, path, rule, status);
    add_entry(files->log,
              (struct entry){path, question, exists ? hash_status(status, question) : 0});
    return exists;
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
    struct logged_files *logged = ARENA_NEW(&log->arena, struct logged_files);
    logged->source = (struct file_source){.name = files->name,
                                          .status = get_status,
                                          .list = list_folder,
                                          .open = open_file,
                                          .allows = allows};
    logged->inner = files;
    logged->log = log;
    return &logged->source;
}

bool file_log_has_changed(const struct file_log *log)
{
    for (size_t i = 0; i < log->entries.count; i++) {
        struct entry entry = log->entries.items[i];
        if (ask(entry.path, entry.question) != entry.answer)
            return true;
    }
    return false;
}

const struct dictionary *file_log_take_over(struct file_log *log, const struct file_log *earlier)
{
    size_t count = earlier->entries.count;
    struct entry *entries = allocate(count, sizeof *entries);
    struct dictionary *edited = dictionary_new(&log->arena);
    for (size_t i = 0; i < count && edited; i++) {
        struct entry old = earlier->entries.items[i];
        uint64_t answer = ask(old.path, old.question);
        entries[i] = (struct entry){old.path, old.question, answer};
        if (answer == old.answer)
            continue;
        if (old.question == ASK_VERSION && answer && old.answer)
            dictionary_add_key(edited, old.path);
        else
            edited = NULL;
    }
    for (size_t i = 0; i < count && edited; i++)
        add_entry(log, entries[i]);
    free(entries);
    return edited;
}

size_t file_log_count(const struct file_log *log)
{
    return log->entries.count;
}

struct logged_path file_log_path(const struct file_log *log, size_t index)
{
    static const enum logged_kind kinds[QUESTION_COUNT] = {[ASK_TYPE] = LOGGED_NAME,
                                                           [ASK_LINK_TYPE] = LOGGED_NAME,
                                                           [ASK_VERSION] = LOGGED_CONTENT,
                                                           [ASK_NAMES] = LOGGED_LISTING};
    struct entry entry = log->entries.items[index];
    return (struct logged_path){entry.path, kinds[entry.question]};
}
