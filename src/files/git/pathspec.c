#include "files/git/pathspec.h"

#include "base/dictionary.h"
#include "files/git/command.h"
#include "files/git/path_patterns.h"

#include <stdlib.h>
#include <string.h>

struct path_set {
    struct dictionary *paths, *sparse_paths;
    const struct dictionary *all_paths;   /* It also has those that are not selected. */
    const struct path_patterns *patterns; /* It is NULL if all is selected. */
};

static void add_words(struct arena *arena, string_list *command, const char *const *words)
{
    for (; *words; words++)
        ARENA_APPEND(arena, *command, *words);
}

/* A tree is listed as its difference from an empty one, since `git ls-tree` knows no globs. */
static bool start_listing(struct arena *arena, const char *tree, string_list *command,
                          struct error *err)
{
    if (!tree) {
        add_words(arena, command,
                  GIT_WORDS("ls-files", "-z", "-t", "--full-name", "--cached", "--others",
                            "--exclude-standard", "--"));
        return true;
    }
    const char *empty =
        git_ask(arena, NULL, GIT_WORDS("hash-object", "-t", "tree", "--stdin"), err);
    if (empty)
        add_words(arena, command,
                  GIT_WORDS("diff-tree", "-z", "-r", "--name-only", "--ignore-submodules=none",
                            empty, tree, "--"));
    return empty;
}

/* A record of the working tree starts with a letter for its state, and a space. */
static void add_record(struct path_set *set, const char *record, bool has_state)
{
    const char *path = has_state ? record + 2 : record;
    struct dictionary *paths = has_state && record[0] == 'S' ? set->sparse_paths : set->paths;
    *dictionary_slot(paths, path, strlen(path)) = set;
}

static struct path_set *list_paths(struct arena *arena, const char *tree, string_list paths,
                                   struct error *err)
{
    string_list command = {0};
    if (!start_listing(arena, tree, &command, err))
        return NULL;
    for (size_t i = 0; i < paths.count; i++)
        ARENA_APPEND(arena, command, paths.items[i]);
    if (!paths.count)
        ARENA_APPEND(arena, command, ":/");
    ARENA_APPEND(arena, command, NULL);

    struct bytes listing = {0};
    bool is_listed = git_run(NULL, command.items, NULL, &listing, err);
    struct path_set *set = ARENA_NEW(arena, struct path_set);
    set->paths = dictionary_new(arena);
    set->all_paths = set->paths;
    set->sparse_paths = dictionary_new(arena);
    for (size_t start = 0; is_listed && start < listing.count;) {
        const char *record = (const char *)listing.items + start;
        add_record(set, record, !tree);
        start += strlen(record) + 1;
    }
    free(listing.items);
    return is_listed ? set : NULL;
}

const struct path_set *pathspec_select(struct arena *arena, const struct repository *repository,
                                       const char *tree, string_list paths, struct error *err)
{
    struct path_set *whole = list_paths(arena, tree, (string_list){0}, err);
    if (!whole || !paths.count)
        return whole;
    struct path_set *set = list_paths(arena, tree, paths, err);
    if (!set)
        return NULL;
    set->all_paths = whole->paths;
    set->patterns = path_patterns_read(arena, repository, paths, err);
    return set->patterns ? set : NULL;
}

/* Git lists a submodule as if it were a file, and lists nothing in it. */
static bool is_in_submodule(const struct path_set *set, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (dictionary_find(set->all_paths, path, (size_t)(slash - path)))
            return true;
    return false;
}

bool path_set_has(const struct path_set *set, const char *path)
{
    if (is_in_submodule(set, path))
        return !set->patterns || path_patterns_select(set->patterns, path);
    if (dictionary_find(set->paths, path, strlen(path)))
        return true;
    /* A submodule is selected for the sake of a path inside it. */
    if (!set->patterns || !dictionary_find(set->all_paths, path, strlen(path)))
        return false;
    return path_patterns_lead_into(set->patterns, path);
}

bool path_set_is_sparse_at(const struct path_set *set, const char *path)
{
    return dictionary_find(set->sparse_paths, path, strlen(path));
}

string_list path_set_named(struct arena *arena, const struct path_set *set)
{
    return set->patterns ? path_patterns_named(arena, set->patterns) : (string_list){0};
}
