/* `git cat-file --batch` answers each line with "ID TYPE SIZE", the content and a newline, or else
 * with "NAME missing". */
#include "files/git/object_store.h"

#include "files/git/command.h"
#include "files/git/lfs.h"
#include "platform/descriptor.h"
#include "platform/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE_SIZE = 256, MAX_OBJECT_SIZE = INT32_MAX - 1 };

struct object_store {
    const char *git_folder;
    struct lfs_store *lfs;
    struct mutex lock; /* It guards all that follows. */
    struct child_process git;
    bool is_broken; /* Questions and answers are out of step, so no more can be asked. */
};

static void stop_git(void *store)
{
    child_process_finish(&((struct object_store *)store)->git);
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

/* Reads until `answer` holds at least `size` bytes, and no more than it has room for. */
static bool read_until(struct object_store *store, struct bytes *answer, size_t size)
{
    while (answer->count < size) {
        ptrdiff_t count = descriptor_read(store->git.output, answer->items + answer->count,
                                          answer->capacity - answer->count);
        if (count <= 0)
            return false;
        answer->count += (size_t)count;
    }
    return true;
}

/* Takes the first line of an answer into `line`, and leaves what came after it in `answer`. */
static bool read_header(struct object_store *store, struct bytes *answer, char line[MAX_LINE_SIZE])
{
    LIST_RESERVE(*answer, MAX_LINE_SIZE);
    const unsigned char *end = NULL;
    while (!end) {
        if (answer->count >= MAX_LINE_SIZE || !read_until(store, answer, answer->count + 1))
            return false;
        end = memchr(answer->items, '\n', answer->count);
    }
    size_t length = (size_t)(end - answer->items);
    snprintf(line, MAX_LINE_SIZE, "%.*s", (int)length, (const char *)answer->items);
    answer->count -= length + 1;
    memmove(answer->items, end + 1, answer->count);
    return true;
}

static bool fail_broken(struct object_store *store, struct error *err)
{
    store->is_broken = true;
    return FAIL(err, "git stopped answering; 'git fsck' can tell whether %s is damaged",
                store->git_folder);
}

static bool exchange(struct object_store *store, const char *name, struct bytes *content,
                     struct error *err)
{
    char line[MAX_LINE_SIZE];
    int length = snprintf(line, sizeof line, "%s\n", name);
    if (store->is_broken || !descriptor_write(store->git.input, line, (size_t)length))
        return fail_broken(store, err);
    if (!read_header(store, content, line))
        return fail_broken(store, err);

    const char *last_word = strrchr(line, ' ');
    size_t size = last_word ? strtoull(last_word, NULL, 10) : 0;
    if (!last_word || !strcmp(last_word, " missing"))
        return FAIL(err, "git does not have the object %s", name);
    if (size > MAX_OBJECT_SIZE) {
        store->is_broken = true;
        return FAIL(err, "the file passes the limit of 2 GiB");
    }
    content->capacity = size + MAX_LINE_SIZE;
    content->items = reallocate(content->items, content->capacity, 1);
    if (!read_until(store, content, size + 1))
        return fail_broken(store, err);
    content->count = size;
    return true;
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
