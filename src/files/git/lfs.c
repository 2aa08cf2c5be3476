#include "files/git/lfs.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/file_source.h"
#include "files/git_marks.h"
#include "files/path.h"

#include <errno.h>
#include <string.h>

#define ID_KEY "\noid sha256:"

enum { MAX_POINTER_SIZE = 1024, ID_LENGTH = 64 };

/* All the worktrees of a repository share one folder, which its settings may move. */
static const char *find_storage(struct arena *arena, struct git_target target, struct error *err)
{
    struct error is_unset;
    const char *chosen = git_ask(arena, target, NAMES("config", "lfs.storage"), &is_unset);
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
    char **complaint = (char **)dictionary_slot(store->complaints, id, ID_LENGTH);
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

bool lfs_resolve(struct lfs_store *store, const char *path, struct bytes *content,
                 struct error *err)
{
    if (content->count > MAX_POINTER_SIZE || !is_lfs_pointer(content->items, content->count))
        return true;
    struct arena scratch = {0};
    mutex_lock(&store->lock);
    const char *place = obtain(&scratch, store, path, content, err);
    mutex_unlock(&store->lock);
    content->count = 0;
    bool is_read = place && file_read_whole(&disk_files, place, content, err);
    arena_free(&scratch);
    return is_read || FAIL_IN(err, "it is a Git LFS pointer whose file cannot be had");
}
