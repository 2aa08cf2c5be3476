#include "files/git/repository.h"

#include "files/git/command.h"
#include "files/git/object_store.h"

#include <string.h>

/* Each question is asked alone, since a folder's name may hold a newline. */
const struct repository *repository_open(struct arena *arena, struct error *err)
{
    struct repository *repository = ARENA_NEW(arena, struct repository);
    repository->git_folder =
        git_ask(arena, NULL, GIT_WORDS("rev-parse", "--absolute-git-dir"), err);
    if (!repository->git_folder)
        return NULL;
    struct error is_bare;
    repository->top = git_ask(arena, NULL, GIT_WORDS("rev-parse", "--show-toplevel"), &is_bare);
    repository->objects = object_store_new(arena, repository->git_folder, err);
    return repository->objects ? repository : NULL;
}

/* The usual reason for history to be missing is that CI cloned only the last commit. */
static void mention_shallowness(struct arena *arena, const struct repository *repository,
                                struct error *err)
{
    struct error ignored;
    const char *answer = git_ask(arena, repository->git_folder,
                                 GIT_WORDS("rev-parse", "--is-shallow-repository"), &ignored);
    if (answer && !strcmp(answer, "true"))
        error_append(err, "; this clone is shallow, and 'git fetch --unshallow' gets the rest");
}

/* Returns the id of the commit or tree (the `type`) that a revision names, or NULL. */
static const char *resolve(struct arena *arena, const struct repository *repository,
                           const char *revision, const char *type, struct error *err)
{
    const char *name = revision[0] ? revision : "HEAD";
    /* The suffix comes in a second step, since a name such as ":/fix" would take it in. */
    const char *id = git_ask(arena, repository->git_folder,
                             GIT_WORDS("rev-parse", "--verify", "--end-of-options", name), err);
    if (id && id[0] != '^')
        id = git_ask(arena, repository->git_folder,
                     GIT_WORDS("rev-parse", "--verify", arena_format(arena, "%s^{%s}", id, type)),
                     err);
    if (id && id[0] != '^')
        return id;
    error_set(err, "'%s' is not a revision of this repository", name);
    mention_shallowness(arena, repository, err);
    return NULL;
}

bool repository_has_commit(struct arena *arena, const struct repository *repository,
                           const char *revision)
{
    struct error ignored;
    /* In a path, a colon starts git's magic, but in a revision it would start a search. */
    return revision[0] != ':' && resolve(arena, repository, revision, "commit", &ignored);
}

static const char *find_merge_base(struct arena *arena, const struct repository *repository,
                                   const char *left, const char *right, struct error *err)
{
    const char *left_id = resolve(arena, repository, left, "commit", err);
    const char *right_id = left_id ? resolve(arena, repository, right, "commit", err) : NULL;
    if (!right_id)
        return NULL;
    const char *base =
        git_ask(arena, repository->git_folder, GIT_WORDS("merge-base", left_id, right_id), err);
    if (!base) {
        error_set(err, "'%s...%s' has no merge base", left, right);
        mention_shallowness(arena, repository, err);
    }
    return base;
}

bool repository_resolve_range(struct arena *arena, const struct repository *repository,
                              const char *text, struct revision_range *range, struct error *err)
{
    *range = (struct revision_range){0};
    const char *dots = strstr(text, "..");
    if (!dots) {
        if (!repository->top)
            return FAIL(err, "there is no working tree to compare '%s' with; name two revisions",
                        text);
        range->before = resolve(arena, repository, text, "tree", err);
        return range->before;
    }

    const char *left = arena_substring(arena, text, (size_t)(dots - text));
    bool wants_merge_base = dots[2] == '.';
    const char *right = dots + 2 + wants_merge_base;
    if (wants_merge_base)
        left = find_merge_base(arena, repository, left, right, err);
    if (left)
        range->before = resolve(arena, repository, left, "tree", err);
    if (range->before)
        range->after = resolve(arena, repository, right, "tree", err);
    return range->after;
}
