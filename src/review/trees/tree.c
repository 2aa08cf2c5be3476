#include "review/trees/tree.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "codec/format.h"
#include "files/file_source.h"
#include "files/git_marks.h"
#include "files/locate.h"
#include "files/path.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool trees_of_folders(struct arena *arena, const struct file_source *files,
                      const char *const folders[VERSION_COUNT], struct tree trees[VERSION_COUNT],
                      struct error *err)
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        if (!file_can_search_folder(files, folders[version], err))
            return false;
        trees[version] = (struct tree){.files = subtree_files_new(arena, files, folders[version])};
    }
    return true;
}

/* Git takes "A B" for two revisions. Here B would be a path that selects nothing, and beside other
 * paths that would go unnoticed. */
static bool refuse_second_revision(struct arena *arena, const char *revision, const char *path,
                                   struct error *err)
{
    if (file_exists(&disk_files, path) || !repository_has_commit(arena, path))
        return true;
    return FAIL(err, "'%s' is a revision, not a path; to compare two, write '%s..%s'", path,
                revision, path);
}

bool trees_of_revisions(struct arena *arena, const struct file_source *files, const char *revisions,
                        string_list paths, struct tree trees[VERSION_COUNT], struct error *err)
{
    const struct repository *repository = repository_open(arena, err);
    if (!repository)
        return false;
    if (!file_is_allowed(files, repository->top[0] ? repository->top : repository->git_folder, err))
        return false;
    struct revision_range range;
    if (!repository_resolve_range(arena, repository, revisions, &range, err))
        return false;
    bool may_have_second = !range.after && paths.count;
    if (may_have_second && !refuse_second_revision(arena, revisions, paths.items[0], err))
        return false;
    const char *ids[] = {range.before, range.after};
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const char *id = ids[version];
        trees[version] = (struct tree){id ? revision_files_new(arena, repository, id)
                                          : working_tree_files_new(arena, repository, err),
                                       repository, id, paths};
    }
    return trees[AFTER].files;
}

const char *tree_path_of(struct arena *arena, const struct tree *tree, const char *typed)
{
    const char *path = path_join(arena, tree->repository->prefix, typed);
    if (path_is_absolute(typed)) {
        const char *top = path_join(arena, tree->repository->top, "");
        if (!top[0] || !text_starts_with(path_join(arena, typed, ""), top))
            return NULL;
        path = path_join(arena, ".", typed + strlen(tree->repository->top));
    }
    path = path_normalize(arena, path, ANY_DETOUR);
    return !strcmp(path, "..") || text_starts_with(path, "../") ? NULL
                                                                : path_kept_inside(arena, path);
}

/* Which files differ */

enum {
    POINTER_START_SIZE = 64,
    MAX_SEARCH_DEPTH = 2, /* It reaches from a map, through a template, to a tileset. */
};

struct file_changes {
    const struct tree *trees;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *differing, *unaffected; /* They have the answers so far, by path. */
    /* For each folder that has lacked a file, these have the set of its loose names. */
    struct dictionary *folders[VERSION_COUNT];
};

enum presence {
    ABSENT,
    PRESENT,
    FORBIDDEN,         /* Permissions hide it. */
    IN_LOST_SUBMODULE, /* It is in a submodule that cannot be read. */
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
    changes->differing = dictionary_new(&changes->arena);
    changes->unaffected = dictionary_new(&changes->arena);
    changes->folders[BEFORE] = dictionary_new(&changes->arena);
    changes->folders[AFTER] = dictionary_new(&changes->arena);
    arena_defer(arena, free_changes, changes);
    return changes;
}

/* A name counts with and without its extension, since an image may be named either way. */
static bool folder_may_hold(struct arena *scratch, struct file_changes *changes,
                            enum version version, const char *folder, const char *name)
{
    mutex_lock(&changes->lock);
    struct dictionary **names = dictionary_text_slot(changes->folders[version], folder);
    if (!*names) {
        *names = dictionary_new(&changes->arena);
        const char **held = file_list_folder(scratch, changes->trees[version].files, folder);
        for (; *held; held++) {
            dictionary_add_key(*names, name_loosened(scratch, *held));
            dictionary_add_key(*names, name_loosened(scratch, path_stem(scratch, *held)));
        }
    }
    name = name_loosened(scratch, name);
    bool may_hold = dictionary_get(*names, name);
    mutex_unlock(&changes->lock);
    return may_hold;
}

/* Whether no spelling of `path` can exist. */
static bool is_surely_absent(struct arena *scratch, struct file_changes *changes,
                             enum version version, const char *path)
{
    const struct file_source *files = changes->trees[version].files;
    const char *name = path_name(path), *folder = path_folder(scratch, path);
    if (!file_is_absent(files, path) || strchr(path, '\\') || !name[0] || name[0] == '.')
        return false;
    if (file_is_folder(files, folder))
        return !folder_may_hold(scratch, changes, version, folder, name);
    return is_surely_absent(scratch, changes, version, folder);
}

const char *file_changes_locate(struct arena *arena, struct file_changes *changes,
                                enum version version, const char *path)
{
    struct arena scratch = {0};
    bool is_absent = is_surely_absent(&scratch, changes, version, path);
    arena_free(&scratch);
    return is_absent ? path : file_locate(arena, changes->trees[version].files, path);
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
    struct bytes content = {0};
    bool is_read = file_read_whole(files, path, &content, IGNORE_ERROR);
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
        return errno == EIO ? IN_LOST_SUBMODULE : ABSENT;
    return errno == EACCES ? FORBIDDEN : ABSENT;
}

bool file_is_unavailable(const struct file_source *files, const char *path)
{
    struct arena scratch = {0};
    path = file_locate(&scratch, files, path);
    enum presence presence = find_presence(files, path, IGNORE_ERROR);
    bool is_unavailable = presence != ABSENT;
    if (presence == PRESENT) {
        unsigned char start[POINTER_START_SIZE];
        ptrdiff_t count = file_read_start(files, path, start, sizeof start);
        is_unavailable = count < 0 || is_lfs_pointer(start, (size_t)count) ||
                         is_encrypted_by_git_crypt(start, (size_t)count);
    }
    arena_free(&scratch);
    return is_unavailable;
}

bool file_contents_differ(const struct tree trees[VERSION_COUNT],
                          const char *const paths[VERSION_COUNT])
{
    struct arena scratch = {0};
    const char *before = file_version_key(&scratch, trees[BEFORE].files, paths[BEFORE]);
    const char *after = file_version_key(&scratch, trees[AFTER].files, paths[AFTER]);
    bool is_one_version = before && after && !strcmp(before, after);
    arena_free(&scratch);
    if (is_one_version)
        return false;
    struct digest digests[VERSION_COUNT];
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!file_digest(trees[version].files, paths[version], &digests[version]))
            return true;
    return !digests_equal(digests[BEFORE], digests[AFTER]);
}

static bool compare_files(struct arena *scratch, struct file_changes *changes, const char *path)
{
    const struct tree *trees = changes->trees;
    const char *paths[VERSION_COUNT];
    enum presence presences[VERSION_COUNT];
    struct error refusals[VERSION_COUNT];
    for (enum version version = BEFORE; version <= AFTER; version++) {
        paths[version] = file_changes_locate(scratch, changes, version, path);
        presences[version] =
            find_presence(trees[version].files, paths[version], &refusals[version]);
    }
    if (presences[BEFORE] != presences[AFTER] || presences[AFTER] == FORBIDDEN)
        return true;
    /* The refusal names the submodule's commit. */
    if (presences[AFTER] == IN_LOST_SUBMODULE)
        return strcmp(refusals[BEFORE].message, refusals[AFTER].message) != 0;
    return presences[AFTER] == PRESENT && file_contents_differ(trees, paths);
}

/* Returns NULL if there is no answer yet. */
static const bool *recall(struct file_changes *changes, struct dictionary *answers,
                          const char *path)
{
    mutex_lock(&changes->lock);
    const bool *known = dictionary_get(answers, path);
    mutex_unlock(&changes->lock);
    return known;
}

/* Two threads may work out one answer, which is cheaper than having all others wait. */
static bool remember(struct file_changes *changes, struct dictionary *answers, const char *path,
                     bool answer)
{
    mutex_lock(&changes->lock);
    dictionary_put(answers, path, arena_copy(&changes->arena, &answer, 1, sizeof answer));
    mutex_unlock(&changes->lock);
    return answer;
}

bool file_differs(struct file_changes *changes, const char *path)
{
    const bool *known = recall(changes, changes->differing, path);
    if (known)
        return *known;
    struct arena scratch = {0};
    bool differs = compare_files(&scratch, changes, path);
    arena_free(&scratch);
    return remember(changes, changes->differing, path, differs);
}

static bool is_unaffected(struct file_changes *changes, const char *path, int depth);

/* TMX names files only in these attributes. A reference that needs decoding leads to no file, and
 * so to doubt. */
static bool names_only_unaffected(struct arena *scratch, struct file_changes *changes,
                                  const char *path, const char *xml, int depth)
{
    static const char *const attributes[] = {"source", "template"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        for (const char *rest = xml; (rest = strstr(rest, attributes[i]));) {
            rest += strlen(attributes[i]);
            if (rest[strspn(rest, " \t\r\n")] != '=')
                continue;
            if (!text_starts_with(rest, "=\""))
                return false;
            const char *reference = arena_substring(scratch, rest + 2, strcspn(rest + 2, "\""));
            if (!is_unaffected(changes, path_beside(scratch, path, reference), depth + 1))
                return false;
        }
    }
    return true;
}

static bool is_unaffected(struct file_changes *changes, const char *path, int depth)
{
    const bool *known = recall(changes, changes->unaffected, path);
    if (known)
        return *known;
    const struct file_source *files = changes->trees[AFTER].files;
    bool is_same = file_exists(files, path) && !file_differs(changes, path);
    bool names_no_files = !path_may_name_svg(path);
    if (!is_same || names_no_files)
        return remember(changes, changes->unaffected, path, is_same);
    struct arena scratch = {0};
    struct bytes content = {0};
    bool is_read = depth <= MAX_SEARCH_DEPTH && has_tiled_extension(path) &&
                   file_read_whole(files, path, &content, IGNORE_ERROR);
    bytes_append(&content, "", 1);
    const char *xml = (const char *)content.items;
    is_same = is_read && xml[0] == '<' && strlen(xml) + 1 == content.count &&
              names_only_unaffected(&scratch, changes, path, xml, depth);
    free(content.items);
    arena_free(&scratch);
    return remember(changes, changes->unaffected, path, is_same);
}

bool file_is_surely_unaffected(struct file_changes *changes, const char *path)
{
    return is_unaffected(changes, path, 0);
}
