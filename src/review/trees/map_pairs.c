#include "review/trees/map_pairs.h"

#include "review/trees/renames.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The search starts from here, and so does each path that it gives. */
#define TOP "./"

struct finder {
    struct arena *arena;
    const struct tree *trees;
    const struct warning_sink *warnings;
    struct input_files found[VERSION_COUNT];
    string_list lost_submodules;
    candidate_list candidates[VERSION_COUNT];
};

static const char *path_from_top(const struct input_file *file)
{
    return file->path + strlen(TOP);
}

static bool is_selected(const struct tree *tree, const char *path)
{
    return !tree->selection || path_set_has(tree->selection, path);
}

static bool is_lost_submodule(const struct file_source *files, const char *folder)
{
    struct arena scratch = {0};
    bool is_lost = !file_exists(files, arena_format(&scratch, "%s/.git", folder)) && errno == EIO;
    arena_free(&scratch);
    return is_lost;
}

static bool note_failure(struct finder *finder, enum version version, const struct input_file *file,
                         struct error *err)
{
    const struct tree *tree = &finder->trees[version];
    const char *path = path_from_top(file);
    if (path[0] && !is_selected(tree, path))
        return true;
    if (!path[0] || !is_lost_submodule(tree->files, path))
        return FAIL(err, "%s", file->failure);
    ARENA_APPEND(finder->arena, finder->lost_submodules, arena_format(finder->arena, "%s/", path));
    /* The other tree has the same commit if it fails alike. An empty folder has no maps either. */
    const struct file_source *other = finder->trees[version == BEFORE ? AFTER : BEFORE].files;
    struct error cause;
    bool is_alike = file_can_search_folder(other, file->path, &cause)
                        ? !*file_list_folder(finder->arena, other, file->path)
                        : !strcmp(cause.message, file->failure);
    if (!is_alike)
        warn(finder->warnings, "%s; any maps in it are not compared", file->failure);
    return true;
}

static bool search_tree(struct finder *finder, enum version version, struct input_request search,
                        struct error *err)
{
    const char *top = TOP;
    search.names = (string_list){.items = &top, .count = 1};
    search.takes_worlds = true;
    if (finder->trees[version].selection)
        search.named_below = path_set_named(finder->arena, finder->trees[version].selection);
    struct input_files *found = &finder->found[version];
    if (!inputs_gather(finder->arena, finder->trees[version].files, &search, found, err))
        return false;
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].failure &&
            !note_failure(finder, version, &found->list.items[i], err))
            return false;
    return true;
}

static void add_candidate(struct finder *finder, enum version version,
                          const struct input_file *file)
{
    const char *path = path_from_top(file);
    if (file->failure || !is_selected(&finder->trees[version], path))
        return;
    const struct path_set *later = finder->trees[AFTER].selection;
    if (later && path_set_is_sparse_at(later, path))
        return;
    for (size_t i = 0; i < finder->lost_submodules.count; i++) {
        const char *folder = finder->lost_submodules.items[i];
        if (!strncmp(path, folder, strlen(folder)))
            return;
    }
    ARENA_APPEND(finder->arena, finder->candidates[version],
                 (struct candidate){.thing = file, .keys = {path}});
}

static struct map_pair map_pair_of(struct pair match)
{
    struct map_pair pair = {.may_be_foreign = true};
    for (enum version version = BEFORE; version <= AFTER; version++) {
        if (!match.of[version])
            continue;
        const struct input_file *file = match.of[version]->thing;
        pair.paths[version] = path_from_top(file);
        pair.may_be_foreign &= file->may_be_foreign;
    }
    return pair;
}

static int compare_pairs(const void *a, const void *b)
{
    return strcmp(map_pair_path(a), map_pair_path(b));
}

bool map_pairs_find(struct arena *arena, const struct tree trees[VERSION_COUNT],
                    struct input_request search, const struct warning_sink *warnings,
                    map_pair_list *pairs, struct error *err)
{
    struct finder finder = {.arena = arena, .trees = trees, .warnings = warnings};
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!search_tree(&finder, version, search, err))
            return false;
    for (enum version version = BEFORE; version <= AFTER; version++)
        for (size_t i = 0; i < finder.found[version].list.count; i++)
            add_candidate(&finder, version, &finder.found[version].list.items[i]);
    pair_list matches = pair_up(arena, finder.candidates);
    *pairs = (map_pair_list){0};
    for (size_t i = 0; i < matches.count; i++)
        ARENA_APPEND(arena, *pairs, map_pair_of(matches.items[i]));
    join_renames(trees, pairs);
    if (pairs->count)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
    return true;
}
