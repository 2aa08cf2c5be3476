#include "files/git/lfs.h"

#include "base/dictionary.h"
#include "files/file_source.h"
#include "files/git/command.h"
#include "files/git_marks.h"
#include "files/path.h"
#include "platform/temporary_folder.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTER_SIZE = 1024, ID_LENGTH = 64 };

struct lfs_store {
    const char *git_folder;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    const char *storage;   /* The repository keeps its files here. It is found when first needed. */
    const char *downloads; /* This temporary folder is made when first needed, with the next two. */
    const char *repository;       /* It is the git folder's absolute path. */
    const char *diversion;        /* This option makes git-lfs write to `downloads`. */
    struct dictionary *requested; /* It has the ids that git-lfs has been asked for. */
};

static void remove_tree(const char *path)
{
    if (!file_has_type(&disk_files, path, KEEP_LINK, FILE_FOLDER)) {
        system_remove_file(path);
        return;
    }
    struct arena scratch = {0};
    for (const char **name = file_list_folder(&scratch, &disk_files, path); *name; name++)
        remove_tree(path_join(&scratch, path, *name));
    arena_free(&scratch);
    system_remove_folder(path);
}

static void free_store(void *data)
{
    struct lfs_store *store = data;
    if (store->downloads)
        remove_tree(store->downloads);
    arena_free(&store->arena);
}

struct lfs_store *lfs_store_new(struct arena *arena, const char *git_folder)
{
    struct lfs_store *store = ARENA_NEW(arena, struct lfs_store);
    store->git_folder = git_folder;
    store->lock = (struct mutex)MUTEX_INITIALIZER;
    store->requested = dictionary_new(&store->arena);
    arena_defer(arena, free_store, store);
    return store;
}

/* All the worktrees of a repository share one folder, which its settings may move. */
static const char *find_storage(struct arena *arena, const char *git_folder)
{
    struct error ignored;
    const char *common =
        git_ask(arena, git_folder,
                GIT_WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"), &ignored);
    const char *chosen = git_ask(arena, git_folder, GIT_WORDS("config", "lfs.storage"), &ignored);
    return path_beside(arena, path_join(arena, common ? common : git_folder, ""),
                       chosen ? chosen : "lfs");
}

/* Returns NULL if the pointer has no proper id. */
static const char *id_of_pointer(struct arena *arena, const struct bytes *pointer)
{
    static const char key[] = "\noid sha256:";
    const char *text = arena_substring(arena, (const char *)pointer->items, pointer->count);
    const char *line = strstr(text, key);
    const char *id = line ? line + strlen(key) : "";
    if (strspn(id, "0123456789abcdef") != ID_LENGTH)
        return NULL;
    return arena_substring(arena, id, ID_LENGTH);
}

static const char *path_in_storage(struct arena *arena, const char *storage, const char *id)
{
    return arena_format(arena, "%s/objects/%.2s/%.2s/%s", storage, id, id + 2, id);
}

/* Gives an option for git that sends git-lfs's files to the temporary folder, along with the hooks
 * that it installs whenever it runs. The option holds for this repository alone, since git-lfs must
 * still find the files of a remote that is a local folder. Returns NULL on failure. */
static const char *divert_writes(struct lfs_store *store)
{
    struct arena *arena = &store->arena;
    struct error ignored;
    const char *folder = store->downloads;
    const char *file = path_join(arena, folder, "config");
    const char *const keys[] = {"lfs.storage", "core.hooksPath"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!git_ask(arena, NULL, GIT_WORDS("config", "--file", file, keys[i], folder), &ignored))
            return NULL;
    store->repository =
        git_ask(arena, store->git_folder, GIT_WORDS("rev-parse", "--absolute-git-dir"), &ignored);
    if (!store->repository)
        return NULL;
    char *glob = arena_string(arena, store->repository);
    for (char *c = glob; *c; c++)
        if (strchr("*[\\=\n", *c))
            *c = '?';
    return arena_format(arena, "includeIf.gitdir:%s.path=%s", glob, file);
}

static void download(struct lfs_store *store, const char *path, const struct bytes *pointer)
{
    char folder[MAX_PATH_SIZE];
    if (!store->downloads && temporary_folder_create(folder)) {
        store->downloads = arena_string(&store->arena, folder);
        store->diversion = divert_writes(store);
    }
    if (!store->diversion)
        return;
    struct error ignored;
    struct bytes file = {0};
    /* With --git-dir, git-lfs would take such a remote for this repository. */
    git_run(NULL,
            GIT_WORDS("-C", store->repository, "-c", store->diversion, "lfs", "smudge", "--", path),
            pointer, &file, &ignored);
    free(file.items);
}

/* Returns where the file lies if it can be had. */
static const char *obtain(struct arena *arena, struct lfs_store *store, const char *path,
                          const struct bytes *pointer)
{
    const char *id = id_of_pointer(arena, pointer);
    if (!id)
        return NULL;
    if (!store->storage)
        store->storage = find_storage(&store->arena, store->git_folder);
    const char *fetched = path_in_storage(arena, store->storage, id);
    if (file_exists(&disk_files, fetched))
        return fetched;
    void **requested = dictionary_slot(store->requested, id, ID_LENGTH);
    if (!*requested)
        download(store, path, pointer);
    *requested = store;
    return store->downloads ? path_in_storage(arena, store->downloads, id) : NULL;
}

bool lfs_resolve(struct lfs_store *store, const char *path, struct bytes *content,
                 struct error *err)
{
    if (content->count > MAX_POINTER_SIZE || !is_lfs_pointer(content->items, content->count))
        return true;
    struct arena scratch = {0};
    mutex_lock(&store->lock);
    const char *place = obtain(&scratch, store, path, content);
    mutex_unlock(&store->lock);
    content->count = 0;
    bool is_read = place && file_read_whole(&disk_files, place, content, err);
    arena_free(&scratch);
    return is_read || FAIL(err, "it is a Git LFS pointer whose file cannot be had; install "
                                "git-lfs, and run 'git lfs fetch' for this revision");
}
