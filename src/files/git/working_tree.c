#include "files/git/repository.h"
#include "files/sources/subtree_files.h"

struct working_tree {
    struct file_source source;
    const struct file_source *confined;
};

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    const struct working_tree *tree = (const struct working_tree *)files;
    return file_is_allowed(tree->confined, path, err) || FAIL(err, "%s: " OUTSIDE_REPOSITORY, path);
}

const struct file_source *
working_tree_files_new(struct arena *arena, const struct repository *repository, struct error *err)
{
    struct working_tree *tree = ARENA_NEW(arena, struct working_tree);
    tree->source = disk_files;
    tree->source.allows = allows;
    tree->confined = confined_files_new(arena, repository->top, err);
    return tree->confined ? subtree_files_new(arena, &tree->source, repository->top) : NULL;
}
