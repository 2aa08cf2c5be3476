/* `git cat-file --batch` answers each line with "ID TYPE SIZE", the content and a newline, or else
 * with "NAME missing". It answers in order, so several requests may be under way. */
#include "files/git/object_store.h"

#include "base/integers.h"
#include "files/path.h"
#include "platform/descriptor.h"
#include "platform/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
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
    struct error has_none;
    const char *line = git_ask(
        arena, target, NAMES("config", "--name-only", "--get-regexp", "^filter[.]"), &has_none);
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

struct lfs_store *object_store_lfs(struct object_store *store)
{
    return &store->lfs;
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
