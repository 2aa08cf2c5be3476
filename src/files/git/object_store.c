/* `git cat-file --batch` answers each line with "ID TYPE SIZE", the content and a newline, or else
 * with "NAME missing". It answers in order, so several requests may be under way. */
#include "files/git/object_store.h"

#include "files/git/command.h"
#include "files/git/lfs.h"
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

struct request {
    char name[MAX_LINE_SIZE];
    bool is_missing;
    struct bytes content;
};

struct object_store {
    const char *git_folder;
    struct lfs_store *lfs;
    struct mutex lock; /* It guards all that follows. */
    struct child_process git;
    /* These have been asked for and not yet taken, in order. The first few have been answered. */
    struct request requests[MAX_PREFETCHED + 1];
    size_t request_count, answered_count;
    unsigned char buffer[BUFFER_SIZE];
    size_t buffer_start, buffer_end; /* What lies between these has come from git, and is unread. */
    bool is_broken; /* Questions and answers are out of step, so no more can be asked. */
};

static void stop_git(void *data)
{
    struct object_store *store = data;
    child_process_finish(&store->git);
    for (size_t i = 0; i < store->answered_count; i++)
        free(store->requests[i].content.items);
}

struct object_store *object_store_new(struct arena *arena, const char *git_folder,
                                      struct error *err)
{
    struct object_store *store = ARENA_NEW(arena, struct object_store);
    store->git_folder = arena_string(arena, git_folder);
    store->lfs = lfs_store_new(arena, store->git_folder);
    store->lock = (struct mutex)MUTEX_INITIALIZER;
    if (!git_start(git_folder, GIT_WORDS("cat-file", "--batch"), false, &store->git, err))
        return NULL;
    arena_defer(arena, stop_git, store);
    return store;
}

const char *object_store_folder(const struct object_store *store)
{
    return store->git_folder;
}

static bool read_exactly(struct object_store *store, void *data, size_t size)
{
    for (unsigned char *out = data; size;) {
        if (store->buffer_start == store->buffer_end) {
            ptrdiff_t count = descriptor_read(store->git.output, store->buffer, BUFFER_SIZE);
            if (count <= 0)
                return false;
            store->buffer_start = 0;
            store->buffer_end = (size_t)count;
        }
        size_t held = store->buffer_end - store->buffer_start;
        size_t count = size < held ? size : held;
        memcpy(out, store->buffer + store->buffer_start, count);
        store->buffer_start += count;
        out += count;
        size -= count;
    }
    return true;
}

static bool read_line(struct object_store *store, char line[MAX_LINE_SIZE])
{
    for (size_t i = 0; i < MAX_LINE_SIZE; i++) {
        if (!read_exactly(store, &line[i], 1))
            return false;
        if (line[i] == '\n') {
            line[i] = 0;
            return true;
        }
    }
    return false;
}

static bool fail_broken(struct object_store *store, struct error *err)
{
    store->is_broken = true;
    return FAIL(err, "git stopped answering; 'git fsck' can tell whether %s is damaged",
                store->git_folder);
}

static bool send_request(struct object_store *store, const char *name)
{
    struct request *request = &store->requests[store->request_count];
    *request = (struct request){0};
    snprintf(request->name, sizeof request->name, "%s", name);
    char line[MAX_LINE_SIZE + 1];
    int length = snprintf(line, sizeof line, "%s\n", request->name);
    if (!descriptor_write(store->git.input, line, (size_t)length))
        return false;
    store->request_count++;
    return true;
}

static bool read_next_answer(struct object_store *store, struct error *err)
{
    struct request *request = &store->requests[store->answered_count++];
    char line[MAX_LINE_SIZE];
    if (!read_line(store, line))
        return fail_broken(store, err);
    const char *last_word = strrchr(line, ' ');
    request->is_missing = !last_word || !strcmp(last_word, " missing");
    if (request->is_missing)
        return true;
    size_t size = strtoull(last_word, NULL, 10);
    if (size > MAX_OBJECT_SIZE) {
        store->is_broken = true;
        return FAIL(err, "the file passes the limit of 2 GiB");
    }
    request->content = (struct bytes){allocate_unset(size + 1, 1), size, size + 1};
    return read_exactly(store, request->content.items, size + 1) || fail_broken(store, err);
}

static bool exchange(struct object_store *store, const char *name, struct bytes *content,
                     struct error *err)
{
    if (store->is_broken)
        return fail_broken(store, err);
    size_t place = 0;
    while (place < store->request_count && strcmp(store->requests[place].name, name) != 0)
        place++;
    if (place == store->request_count && !send_request(store, name))
        return fail_broken(store, err);
    while (store->answered_count <= place)
        if (!read_next_answer(store, err))
            return false;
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
    if (!store->is_broken && store->request_count < MAX_PREFETCHED)
        store->is_broken = !send_request(store, id);
    mutex_unlock(&store->lock);
}

bool object_store_read(struct object_store *store, const char *name, struct bytes *content,
                       struct error *err)
{
    mutex_lock(&store->lock);
    bool is_read = exchange(store, name, content, err);
    mutex_unlock(&store->lock);
    return is_read;
}

bool object_store_read_file(struct object_store *store, const char *id, const char *path,
                            struct bytes *content, struct error *err)
{
    if (!object_store_read(store, id, content, err))
        return false;
    return lfs_resolve(store->lfs, path, content, err);
}
