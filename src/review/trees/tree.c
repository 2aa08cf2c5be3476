#include "review/trees/tree.h"

#include "base/text.h"
#include "files/path.h"
#include "files/sources/redirected_files.h"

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
