#include "review/trees/tree.h"

#include "files/sources/subtree_files.h"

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

/* A NULL `id` is the working tree. */
static bool open_tree(struct arena *arena, const struct repository *repository, const char *id,
                      string_list paths, struct tree *tree, struct error *err)
{
    *tree = (struct tree){.is_revision = id != NULL};
    tree->files = id ? revision_files_new(arena, repository, id)
                     : working_tree_files_new(arena, repository, err);
    if (!tree->files)
        return false;
    if (id && !paths.count)
        return true;
    tree->selection = pathspec_select(arena, repository, id, paths, err);
    return tree->selection;
}

/* Git takes "A B" for two revisions. Here B would be a path that selects nothing, and beside other
 * paths that would go unnoticed. */
static bool refuse_second_revision(struct arena *arena, const struct repository *repository,
                                   const char *revision, const char *path, struct error *err)
{
    if (file_exists(&disk_files, path) || !repository_has_commit(arena, repository, path))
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
    if (!file_is_allowed(files, repository->top ? repository->top : repository->git_folder, err))
        return false;
    struct revision_range range;
    if (!repository_resolve_range(arena, repository, revisions, &range, err))
        return false;
    bool may_have_second = !range.after && paths.count;
    if (may_have_second &&
        !refuse_second_revision(arena, repository, revisions, paths.items[0], err))
        return false;
    if (!open_tree(arena, repository, range.before, paths, &trees[BEFORE], err))
        return false;
    return open_tree(arena, repository, range.after, paths, &trees[AFTER], err);
}
