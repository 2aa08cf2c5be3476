#include "review/trees/file_changes.h"

#include "base/dictionary.h"
#include "files/git_marks.h"
#include "files/locate.h"
#include "files/references.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { POINTER_START_SIZE = 64 };

struct file_changes {
    const struct tree *trees;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *answers;
};

enum presence {
    ABSENT,
    PRESENT,
    FORBIDDEN,    /* Permissions hide it. */
    IN_LOST_PART, /* It is in a submodule that cannot be read. */
};

static void free_changes(void *changes)
{
    arena_free(&((struct file_changes *)changes)->arena);
}

struct file_changes *file_changes_new(struct arena *arena, const struct tree trees[VERSION_COUNT])
{
    struct file_changes *changes = ARENA_NEW(arena, struct file_changes);
    changes->trees = trees;
    changes->lock = (struct mutex)MUTEX_INITIALIZER;
    changes->answers = dictionary_new(&changes->arena);
    arena_defer(arena, free_changes, changes);
    return changes;
}

/* Text with a NUL in it is UTF-16, where these bytes may be halves of other characters. */
static void drop_carriage_returns(struct bytes *text)
{
    if (!text->count || !memchr(text->items, '\r', text->count))
        return;
    if (memchr(text->items, 0, text->count))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < text->count; i++)
        if (text->items[i] != '\r' || i + 1 == text->count || text->items[i + 1] != '\n')
            text->items[kept++] = text->items[i];
    text->count = kept;
}

bool file_digest(const struct file_source *files, const char *path, struct digest *digest)
{
    struct error ignored;
    struct bytes content = {0};
    bool is_read = file_read_whole(files, path, &content, &ignored);
    if (may_be_tiled_file(path))
        drop_carriage_returns(&content);
    *digest = digest_of(content.items, content.count);
    free(content.items);
    return is_read;
}

/* `refusal` is filled if the source gives one. */
static enum presence find_presence(const struct file_source *files, const char *path,
                                   struct error *refusal)
{
    bool is_allowed = file_is_allowed(files, path, refusal);
    struct file_status status;
    if (file_get_status(files, path, FOLLOW_LINK, &status))
        return is_allowed && status.type == FILE_REGULAR ? PRESENT : ABSENT;
    if (!is_allowed)
        return errno == EIO ? IN_LOST_PART : ABSENT;
    return errno == EACCES ? FORBIDDEN : ABSENT;
}

bool file_is_unavailable(const struct file_source *files, const char *path)
{
    struct arena scratch = {0};
    struct error ignored;
    path = file_locate(&scratch, files, path);
    enum presence presence = find_presence(files, path, &ignored);
    bool is_unavailable = presence != ABSENT;
    if (presence == PRESENT) {
        unsigned char start[POINTER_START_SIZE];
        ptrdiff_t count = file_read_start(files, path, start, sizeof start);
        is_unavailable = count < 0 || is_lfs_pointer(start, (size_t)count);
    }
    arena_free(&scratch);
    return is_unavailable;
}

static bool contents_differ(struct arena *scratch, const struct tree *trees,
                            const char *const paths[VERSION_COUNT])
{
    const char *before = file_version_key(scratch, trees[BEFORE].files, paths[BEFORE]);
    const char *after = file_version_key(scratch, trees[AFTER].files, paths[AFTER]);
    if (before && after && !strcmp(before, after))
        return false;
    struct digest digests[VERSION_COUNT];
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!file_digest(trees[version].files, paths[version], &digests[version]))
            return true;
    return !digests_equal(digests[BEFORE], digests[AFTER]);
}

static bool compare_files(struct arena *scratch, const struct tree *trees, const char *path)
{
    const char *paths[VERSION_COUNT];
    enum presence presences[VERSION_COUNT];
    struct error refusals[VERSION_COUNT];
    for (enum version version = BEFORE; version <= AFTER; version++) {
        paths[version] = file_locate(scratch, trees[version].files, path);
        presences[version] =
            find_presence(trees[version].files, paths[version], &refusals[version]);
    }
    if (presences[BEFORE] != presences[AFTER] || presences[AFTER] == FORBIDDEN)
        return true;
    /* The refusal names the submodule's commit. */
    if (presences[AFTER] == IN_LOST_PART)
        return strcmp(refusals[BEFORE].message, refusals[AFTER].message) != 0;
    return presences[AFTER] == PRESENT && contents_differ(scratch, trees, paths);
}

/* Two threads may work out one answer, which is cheaper than having all others wait. */
bool file_differs(struct file_changes *changes, const char *path)
{
    mutex_lock(&changes->lock);
    const bool *known = dictionary_find(changes->answers, path, strlen(path));
    mutex_unlock(&changes->lock);
    if (known)
        return *known;
    struct arena scratch = {0};
    bool differs = compare_files(&scratch, changes->trees, path);
    arena_free(&scratch);
    mutex_lock(&changes->lock);
    *dictionary_slot(changes->answers, path, strlen(path)) =
        arena_copy(&changes->arena, &differs, 1, sizeof differs);
    mutex_unlock(&changes->lock);
    return differs;
}
