/* `git cat-file --batch` answers each line with "ID TYPE SIZE", the content and a newline, or else
 * with "NAME missing". It answers in order, so several requests may be under way. */
#include "files/git/object_store.h"

#include "base/dictionary.h"
#include "base/integers.h"
#include "base/text.h"
#include "files/file_source.h"
#include "files/git_marks.h"
#include "files/path.h"
#include "platform/descriptor.h"
#include "platform/temporary_file.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ID_KEY "\noid sha256:" /* It is in an LFS pointer. */

enum {
    MAX_POINTER_SIZE = 1024,
    ID_LENGTH = 64,
    MAX_LINE_SIZE = 256,
    MAX_OBJECT_SIZE = INT32_MAX - 1,
    BUFFER_SIZE = 64 * 1024,
    /* So many requests fit any pipe, so asking never waits for git, which may be waiting for us. */
    MAX_PREFETCHED = 32,
};

/* A git process that answers one question after another. */
struct channel {
    struct child_process git;
    bool has_ended;
    struct error failure; /* It tells why the process has ended. */
    unsigned char buffer[BUFFER_SIZE];
    size_t start, end; /* What lies between these in `buffer` has come from git, and is unread. */
};

struct request {
    char name[MAX_LINE_SIZE];
    bool is_missing;
    struct bytes content;
};

/* The files that Git LFS keeps outside the objects. One that has not been fetched is downloaded by
 * git-lfs into a temporary folder, so the repository stays as it is. */
struct lfs_store {
    struct git_target target;
    const char *top;     /* It is the working tree, or "" for none. */
    struct arena *arena; /* It is the store's alone. */
    struct mutex lock;   /* It guards the arena, and all that follows. */
    const char *storage; /* The repository keeps its files here. It is found when first needed. */

    /* The first download sets the rest. */
    struct dictionary
        *complaints; /* For each id that git-lfs was asked for, it has its complaint, or "". */
    struct temporary_folder downloads;
    const char *download_option; /* This setting for git makes git-lfs write to `downloads`. */
    const char *start_folder;    /* git-lfs runs here. */
};

struct object_store {
    struct lfs_store lfs; /* It also says which repository this is. */
    struct mutex lock;    /* It guards all that follows. */
    struct channel *objects;
    struct channel *attributes; /* It is NULL if no filter is set up but that of Git LFS. */
    /* These have been asked for and not yet taken, in order. The first few have been answered. */
    struct request requests[MAX_PREFETCHED + 1];
    size_t request_count, answered_count;
};

static void channel_end(void *data)
{
    struct channel *channel = data;
    if (!channel->has_ended)
        git_finish(&channel->git, &channel->failure);
    channel->has_ended = true;
}

static struct channel *channel_new(struct arena *arena, struct git_target target,
                                   const char *const *words, struct error *err)
{
    struct channel *channel = ARENA_NEW(arena, struct channel);
    if (!git_start(target, words, &channel->git, err))
        return NULL;
    arena_defer(arena, channel_end, channel);
    return channel;
}

/* Questions and answers are out of step after a failure, so every later one fails too. */
static bool channel_fail(struct channel *channel, struct error *err)
{
    channel_end(channel);
    const char *words = channel->failure.message;
    return FAIL(err, "git stopped answering%s%s", words[0] ? ": " : "", words);
}

static bool channel_write(struct channel *channel, const char *text, size_t size)
{
    return !channel->has_ended && descriptor_write(channel->git.input, text, size);
}

static bool channel_read(struct channel *channel, void *data, size_t size)
{
    for (unsigned char *out = data; size;) {
        if (channel->start == channel->end) {
            ptrdiff_t count = descriptor_read(channel->git.output, channel->buffer, BUFFER_SIZE);
            if (count <= 0)
                return false;
            channel->start = 0;
            channel->end = (size_t)count;
        }
        size_t count = (size_t)min64((int64_t)size, (int64_t)(channel->end - channel->start));
        memcpy(out, channel->buffer + channel->start, count);
        channel->start += count;
        out += count;
        size -= count;
    }
    return true;
}

/* Reads through the next `terminator`, and keeps as much of the text before it as fits. */
static bool channel_read_text(struct channel *channel, char terminator, char text[MAX_LINE_SIZE])
{
    for (size_t length = 0; channel_read(channel, &text[length], 1);) {
        if (text[length] == terminator) {
            text[length] = 0;
            return true;
        }
        length += length + 1 < MAX_LINE_SIZE;
    }
    return false;
}

static void free_answers(void *data)
{
    struct object_store *store = data;
    for (size_t i = 0; i < store->answered_count; i++)
        free(store->requests[i].content.items);
}

static bool has_other_filters_than_lfs(struct arena *arena, struct git_target target)
{
    const char *line = git_ask(
        arena, target, NAMES("config", "--name-only", "--get-regexp", "^filter[.]"), IGNORE_ERROR);
    for (; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (strncmp(line, "filter.lfs.", strlen("filter.lfs.")) != 0)
            return true;
    }
    return false;
}

struct object_store *object_store_new(struct arena *arena, struct git_target target,
                                      const char *top, struct error *err)
{
    struct object_store *store = ARENA_NEW(arena, struct object_store);
    *store =
        (struct object_store){.lfs = {target, top, arena_child(arena), .lock = MUTEX_INITIALIZER},
                              .lock = MUTEX_INITIALIZER};
    arena_defer(arena, free_answers, store);
    store->objects = channel_new(arena, target, NAMES("cat-file", "--batch"), err);
    if (!store->objects)
        return NULL;
    if (!has_other_filters_than_lfs(arena, target))
        return store;
    store->attributes =
        channel_new(arena, target, NAMES("check-attr", "--stdin", "-z", "filter"), err);
    return store->attributes ? store : NULL;
}

static bool send_request(struct object_store *store, const char *name)
{
    struct request *request = &store->requests[store->request_count++];
    *request = (struct request){0};
    snprintf(request->name, sizeof request->name, "%s", name);
    char line[MAX_LINE_SIZE + 1];
    int length = snprintf(line, sizeof line, "%s\n", request->name);
    return channel_write(store->objects, line, (size_t)length);
}

static bool read_next_answer(struct object_store *store)
{
    struct request *request = &store->requests[store->answered_count++];
    char line[MAX_LINE_SIZE];
    if (!channel_read_text(store->objects, '\n', line))
        return false;
    const char *last_word = strrchr(line, ' ');
    request->is_missing = !last_word || !strcmp(last_word, " missing");
    if (request->is_missing)
        return true;
    size_t size = strtoull(last_word, NULL, 10);
    if (size > MAX_OBJECT_SIZE) {
        channel_end(store->objects);
        error_set(&store->objects->failure, "a file passes the limit of 2 GiB");
        return false;
    }
    request->content = (struct bytes){allocate_unset(size + 1, 1), size, size + 1};
    return channel_read(store->objects, request->content.items, size + 1);
}

static bool take_answer(struct object_store *store, const char *name, struct bytes *content,
                        struct error *err)
{
    size_t place = 0;
    while (place < store->request_count && strcmp(store->requests[place].name, name) != 0)
        place++;
    bool is_sound = !store->objects->has_ended;
    if (is_sound && place == store->request_count)
        is_sound = send_request(store, name);
    while (is_sound && store->answered_count <= place)
        is_sound = read_next_answer(store);
    if (!is_sound)
        return channel_fail(store->objects, err);
    struct request *request = &store->requests[place];
    bool is_missing = request->is_missing;
    *content = request->content;
    store->request_count--;
    store->answered_count--;
    memmove(request, request + 1, (store->request_count - place) * sizeof *request);
    return !is_missing || FAIL(err, "git does not have the object %s", name);
}

void object_store_prefetch(struct object_store *store, const char *id)
{
    mutex_lock(&store->lock);
    if (store->request_count < MAX_PREFETCHED)
        send_request(store, id);
    mutex_unlock(&store->lock);
}

bool object_store_read(struct object_store *store, const char *name, struct bytes *content,
                       struct error *err)
{
    mutex_lock(&store->lock);
    bool is_read = take_answer(store, name, content, err);
    mutex_unlock(&store->lock);
    return is_read;
}

/* `git check-attr` answers with the path, the attribute and its value, each ending in a NUL. */
static bool find_filter(struct object_store *store, const char *path, char filter[MAX_LINE_SIZE],
                        struct error *err)
{
    struct arena scratch = {0};
    const char *full = path_join(&scratch, store->lfs.top, path);
    mutex_lock(&store->lock);
    bool is_sound = channel_write(store->attributes, full, strlen(full) + 1);
    for (int field = 0; is_sound && field < 3; field++)
        is_sound = channel_read_text(store->attributes, 0, filter);
    if (!is_sound)
        channel_fail(store->attributes, err);
    mutex_unlock(&store->lock);
    arena_free(&scratch);
    return is_sound;
}

bool object_store_read_file(struct object_store *store, const char *id, const char *path,
                            struct bytes *content, struct error *err)
{
    char filter[MAX_LINE_SIZE] = "unspecified";
    if (store->attributes && !find_filter(store, path, filter, err))
        return false;
    if (!strcmp(filter, "unspecified") || !strcmp(filter, "unset") || !strcmp(filter, "lfs"))
        return object_store_read(store, id, content, err);
    /* With --batch, git would state the size that the file had before the filter. */
    return git_run(store->lfs.target, NAMES("cat-file", "--filters", "--path", path, id), NULL,
                   content, err);
}

/* All the worktrees of a repository share one folder, which its settings may move. */
static const char *find_storage(struct arena *arena, struct git_target target, struct error *err)
{
    const char *chosen = git_ask(arena, target, NAMES("config", "lfs.storage"), IGNORE_ERROR);
    const char *common = git_ask(
        arena, target, NAMES("rev-parse", "--path-format=absolute", "--git-common-dir"), err);
    return common ? path_beside(arena, path_join(arena, common, ""), chosen ? chosen : "lfs")
                  : NULL;
}

static const char *path_in_storage(struct arena *arena, const char *storage, const char *id)
{
    return arena_format(arena, "%s/objects/%.2s/%.2s/%s", storage, id, id + 2, id);
}

static void remove_downloads(void *folder)
{
    temporary_folder_remove(folder);
}

/* Sends git-lfs's files to a temporary folder, along with the hooks that it installs whenever it
 * runs. The settings hold for this repository alone, since git-lfs must still find the files of a
 * remote on this machine. */
static bool prepare_downloads(struct lfs_store *store, struct error *err)
{
    struct arena *arena = store->arena;
    if (!temporary_folder_create(&store->downloads))
        return FAIL(err, "no temporary folder can be made: %s", strerror(errno));
    arena_defer(arena, remove_downloads, &store->downloads);
    const char *folder = store->downloads.path;
    const char *file = path_join(arena, folder, "config");
    const char *const keys[] = {"lfs.storage", "core.hooksPath"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!git_ask(arena, store->target, NAMES("config", "--file", file, keys[i], folder), err))
            return false;
    const char *git_folder =
        git_ask(arena, store->target, NAMES("rev-parse", "--absolute-git-dir"), err);
    if (!git_folder)
        return false;
    char *glob = arena_string(arena, git_folder);
    for (char *c = glob; *c; c++)
        if (strchr("*[\\=\n", *c))
            *c = '?';
    store->download_option = arena_format(arena, "includeIf.gitdir:%s.path=%s", glob, file);
    /* git-lfs must find the repository from its current folder, since with GIT_DIR set it would
     * take a remote on this machine for the same repository. The working tree is best, because the
     * path of such a remote may start from there. */
    const char *found = git_ask(arena, (struct git_target){.folder = store->top},
                                NAMES("rev-parse", "--absolute-git-dir"), err);
    store->start_folder =
        store->top[0] && !texts_differ(found, git_folder) ? store->top : git_folder;
    store->complaints = dictionary_new(arena);
    return true;
}

/* Asks git-lfs once for each id. The settings that leave files out of a checkout do not apply to a
 * file that is needed. */
static bool download(struct lfs_store *store, const char *id, const char *path,
                     const struct bytes *pointer, struct error *err)
{
    if (!store->complaints && !prepare_downloads(store, err))
        return false;
    char **complaint = dictionary_slot(store->complaints, id, ID_LENGTH);
    if (!*complaint) {
        bool is_done = git_run((struct git_target){.folder = store->start_folder},
                               NAMES("-c", store->download_option, "-c", "lfs.fetchinclude=", "-c",
                                     "lfs.fetchexclude=", "-c", "lfs.skipdownloaderrors=false",
                                     "lfs", "smudge", "--", path),
                               pointer, NULL, err);
        *complaint = arena_string(store->arena, is_done ? "" : err->message);
    }
    return file_exists(&disk_files, path_in_storage(store->arena, store->downloads.path, id)) ||
           FAIL(err, "%s", **complaint ? *complaint : "git-lfs did not download it");
}

/* Returns where the file lies, or NULL if it cannot be had. */
static const char *obtain(struct arena *arena, struct lfs_store *store, const char *path,
                          const struct bytes *pointer, struct error *err)
{
    const char *line =
        strstr(arena_substring(arena, (const char *)pointer->items, pointer->count), ID_KEY);
    if (!line || strspn(line + strlen(ID_KEY), "0123456789abcdef") != ID_LENGTH) {
        error_set(err, "it has no proper id");
        return NULL;
    }
    const char *id = arena_substring(arena, line + strlen(ID_KEY), ID_LENGTH);
    if (!store->storage)
        store->storage = find_storage(store->arena, store->target, err);
    if (!store->storage)
        return NULL;
    const char *fetched = path_in_storage(arena, store->storage, id);
    if (file_exists(&disk_files, fetched))
        return fetched;
    return download(store, id, path, pointer, err)
               ? path_in_storage(arena, store->downloads.path, id)
               : NULL;
}

bool object_store_resolve_lfs(struct object_store *objects, const char *path, struct bytes *content,
                              struct error *err)
{
    if (content->count > MAX_POINTER_SIZE || !is_lfs_pointer(content->items, content->count))
        return true;
    struct lfs_store *store = &objects->lfs;
    struct arena scratch = {0};
    mutex_lock(&store->lock);
    const char *place = obtain(&scratch, store, path, content, err);
    mutex_unlock(&store->lock);
    content->count = 0;
    bool is_read = place && file_read_whole(&disk_files, place, content, err);
    arena_free(&scratch);
    return is_read || FAIL_IN(err, "it is a Git LFS pointer whose file cannot be had");
}
