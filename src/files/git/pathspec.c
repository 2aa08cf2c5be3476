#include "files/git/pathspec.h"

#include "base/dictionary.h"
#include "files/git/command.h"

#include <stdlib.h>
#include <string.h>

struct path_set {
    struct dictionary *paths;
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
                  GIT_WORDS("ls-files", "-z", "--full-name", "--cached", "--others",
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

const struct path_set *pathspec_select(struct arena *arena, const char *tree, string_list paths,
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
    for (size_t start = 0; is_listed && start < listing.count;) {
        const char *path = (const char *)listing.items + start;
        size_t length = strnlen(path, listing.count - start);
        *dictionary_slot(set->paths, path, length) = set;
        start += length + 1;
    }
    free(listing.items);
    return is_listed ? set : NULL;
}

bool path_set_has(const struct path_set *set, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (dictionary_find(set->paths, path, (size_t)(slash - path)))
            return true;
    return dictionary_find(set->paths, path, strlen(path));
}
