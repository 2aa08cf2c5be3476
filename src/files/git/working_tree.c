/* The working tree's entries start as git lists them. When a folder is first looked into, they are
 * matched with the names on the disk, which may be spelled otherwise. */
#include "base/dictionary.h"
#include "base/names.h"
#include "files/git/command.h"
#include "files/git/entries.h"
#include "files/path.h"

#include <stdlib.h>
#include <string.h>

struct working_tree {
    struct entry_tree tree; /* It comes first, so that a pointer to it leads back here. */
    bool ignores_case;
    struct dictionary *by_loose_path; /* It finds the entries that git lists. */
};

/* Returns the place of the entry that git takes for the same file as `path`. macOS may give names
 * with their accents decomposed, and it and Windows in another letter case. */
static struct entry **loose_slot(struct working_tree *working, const char *path)
{
    struct arena scratch = {0};
    const char *key = name_compose(&scratch, path);
    if (working->ignores_case)
        key = name_fold_case(&scratch, key);
    void **slot = dictionary_slot(working->by_loose_path, key, strlen(key));
    arena_free(&scratch);
    return (struct entry **)slot;
}

static struct entry *find_exactly(const struct working_tree *working, const char *path)
{
    return dictionary_find(working->tree.entries, path, strlen(path));
}

/* Finds or adds the entry for `path`, and those of the folders on the way. An untracked path may be
 * the disk's spelling of a tracked one. */
static struct entry *add_path(struct working_tree *working, char *path, unsigned long mode,
                              bool is_tracked)
{
    struct entry *entry = find_exactly(working, path);
    if (entry)
        return entry;
    struct entry **namesake = loose_slot(working, path);
    if (*namesake && !is_tracked)
        return *namesake;
    struct entry *folder = &working->tree.top;
    char *slash = strrchr(path, '/');
    if (slash) {
        *slash = 0;
        folder = add_path(working, path, MODE_FOLDER, is_tracked);
    }
    entry = entry_tree_add(&working->tree, folder, slash ? slash + 1 : path, mode, NULL);
    entry->is_missing = true;
    if (!*namesake)
        *namesake = entry;
    return entry;
}

/* The record is "STATE MODE ID STAGE\tPATH". State H promises that the file is as in the index,
 * unless a record with another state follows. S and s mark what a sparse checkout leaves out. */
static void add_tracked(struct working_tree *working, char *record)
{
    char *id;
    unsigned long mode = strtoul(record + 2, &id, 8);
    id++;
    struct entry *entry = add_path(working, strchr(id, '\t') + 1, mode, true);
    bool is_sparse = record[0] == 'S' || record[0] == 's';
    entry->is_unlisted = entry->is_submodule;
    entry->id = NULL;
    if (is_sparse || record[0] == 'H')
        entry->id = arena_substring(&working->tree.arena, id, strcspn(id, " "));
    for (; is_sparse && entry; entry = entry->parent) {
        entry->is_sparse = true;
        entry->is_missing = false;
    }
}

/* An untracked file's record is "? PATH". Another repository has one that ends in a slash, and is
 * passed over as git's diff passes it over. */
static void add_records(struct working_tree *working, struct bytes *listing, bool wants_tracked)
{
    for (size_t start = 0; start < listing->count;) {
        const char *record = (const char *)listing->items + start;
        size_t length = strlen(record);
        start += length + 1;
        if (wants_tracked && record[0] != '?')
            add_tracked(working, arena_string(&working->tree.arena, record));
        else if (!wants_tracked && record[0] == '?' && record[length - 1] != '/')
            add_path(working, arena_string(&working->tree.arena, record + 2), 0, false);
    }
}

/* Git's word for what the file holds is taken only if git has looked at it. */
static void place_on_disk(struct arena *arena, struct entry *entry, const char *name)
{
    entry->disk_path = path_join(arena, entry->parent->disk_path, name);
    entry->is_missing = false;
    if (entry->id && !entry->is_sparse && !entry->is_submodule)
        return;
    struct file_status status = {.type = FILE_REGULAR};
    system_status(entry->disk_path, KEEP_LINK, &status);
    entry->id = NULL;
    entry->type = status.type;
    entry->disk_version = status.version;
}

static void take_exact_name(struct working_tree *working, struct entry *folder, const char *name)
{
    struct arena *arena = &working->tree.arena;
    struct entry *entry = find_exactly(working, path_join(arena, folder->path, name));
    if (entry)
        place_on_disk(arena, entry, name);
}

static void take_other_name(struct working_tree *working, struct entry *folder, const char *name)
{
    struct arena *arena = &working->tree.arena;
    const char *path = path_join(arena, folder->path, name);
    if (find_exactly(working, path))
        return;
    struct entry *namesake = *loose_slot(working, path);
    struct entry *entry = namesake;
    if (!namesake || namesake->disk_path || namesake->parent != folder) {
        entry = entry_tree_add(&working->tree, folder, name, 0, NULL);
        entry->is_unlisted = folder->is_unlisted || namesake;
        entry->is_ignored = !entry->is_unlisted;
    }
    place_on_disk(arena, entry, name);
}

static bool load_disk_folder(struct entry_tree *tree, struct entry *folder)
{
    struct error ignored;
    if (!file_can_search_folder(&disk_files, folder->disk_path, &ignored))
        return false;
    struct working_tree *working = (struct working_tree *)tree;
    const char **names = file_list_folder(&tree->arena, &disk_files, folder->disk_path);
    for (const char **name = names; *name; name++)
        take_exact_name(working, folder, *name);
    for (const char **name = names; *name; name++)
        take_other_name(working, folder, *name);
    return true;
}

const struct file_source *
working_tree_files_new(struct arena *arena, const struct repository *repository, struct error *err)
{
    struct working_tree *working = ARENA_NEW(arena, struct working_tree);
    const struct file_source *files = entry_tree_start(arena, &working->tree, repository);
    working->tree.load_disk_folder = load_disk_folder;
    working->tree.top.disk_path = repository->top;
    working->by_loose_path = dictionary_new(&working->tree.arena);
    const char *setting =
        git_ask(arena, USERS_REPOSITORY, GIT_WORDS("config", "--bool", "core.ignorecase"), err);
    working->ignores_case = setting && !strcmp(setting, "true");
    /* git-lfs would write to the repository. Without it, a file whose time has changed may merely
     * be taken for modified, and its content then decides. */
    struct bytes listing = {0};
    bool is_listed = git_run(USERS_REPOSITORY,
                             GIT_WORDS("-c", "filter.lfs.process=", "-c", "filter.lfs.clean=", "-c",
                                       "filter.lfs.required=false", "ls-files", "-z", "-v",
                                       "--full-name", "--stage", "--cached", "--modified",
                                       "--others", "--exclude-standard", "--", ":/"),
                             NULL, &listing, err);
    if (is_listed) {
        add_records(working, &listing, true);
        add_records(working, &listing, false);
    }
    free(listing.items);
    return is_listed ? files : NULL;
}
