#include "files/git/repository.h"

#include "base/dictionary.h"
#include "files/git/object_store.h"
#include "files/path.h"
#include "platform/temporary_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *ask(struct arena *arena, const char *const *words, struct error *err)
{
    return git_ask(arena, USERS_REPOSITORY, words, err);
}

/* Each question is asked alone, since a folder's name may hold a newline. */
const struct repository *repository_open(struct arena *arena, struct error *err)
{
    struct repository *repository = ARENA_NEW(arena, struct repository);
    repository->git_folder = ask(arena, NAMES("rev-parse", "--absolute-git-dir"), err);
    if (!repository->git_folder)
        return NULL;
    const char *top = ask(arena, NAMES("rev-parse", "--show-toplevel"), IGNORE_ERROR);
    repository->top = top ? top : "";
    repository->prefix = ask(arena, NAMES("rev-parse", "--show-prefix"), err);
    if (repository->prefix)
        repository->objects = object_store_new(arena, USERS_REPOSITORY, repository->top, err);
    return repository->objects ? repository : NULL;
}

/* Adds what git said. The usual reason for history to be missing is that CI cloned only the last
 * commit, which git does not say. */
static void explain_missing_history(struct arena *arena, const struct error *cause,
                                    struct error *err)
{
    if (cause->message[0])
        error_append(err, ": %s", cause->message);
    const char *answer = ask(arena, NAMES("rev-parse", "--is-shallow-repository"), IGNORE_ERROR);
    if (answer && !strcmp(answer, "true"))
        error_append(err, "; this clone is shallow, and 'git fetch --unshallow' gets the rest");
}

/* Returns the id of the commit or tree (the `type`) that a revision names, or NULL. */
static const char *resolve(struct arena *arena, const char *revision, const char *type,
                           struct error *err)
{
    const char *name = revision[0] ? revision : "HEAD";
    struct error cause = {0};
    const char *id = name;
    /* What follows a colon, as in ":/fix" or "main:maps", would take the suffix in. */
    if (strchr(name, ':'))
        id = ask(arena, NAMES("rev-parse", "-q", "--verify", "--end-of-options", name), &cause);
    if (id) {
        const char *typed = arena_format(arena, "%s^{%s}", id, type);
        id = ask(arena, NAMES("rev-parse", "-q", "--verify", "--end-of-options", typed), &cause);
    }
    if (id && id[0] != '^')
        return id;
    error_set(err, "'%s' is not a revision of this repository", name);
    explain_missing_history(arena, &cause, err);
    return NULL;
}

bool repository_has_commit(struct arena *arena, const char *revision)
{
    /* In a path, a colon starts git's magic, but in a revision it would start a search. */
    return revision[0] != ':' && resolve(arena, revision, "commit", IGNORE_ERROR);
}

static const char *find_merge_base(struct arena *arena, const char *left, const char *right,
                                   struct error *err)
{
    const char *left_id = resolve(arena, left, "commit", err);
    const char *right_id = left_id ? resolve(arena, right, "commit", err) : NULL;
    if (!right_id)
        return NULL;
    struct error cause;
    const char *base = ask(arena, NAMES("merge-base", left_id, right_id), &cause);
    if (!base) {
        error_set(err, "'%s...%s' has no merge base", left, right);
        explain_missing_history(arena, &cause, err);
    }
    return base;
}

/* Turns "A^!" and "A^-" into "A^..A", and "A^-2" into "A^2..A". Other text is kept. */
static const char *expand_parent_shorthand(struct arena *arena, const char *text)
{
    const char *caret = strrchr(text, '^');
    if (!caret || caret == text)
        return text;
    bool has_minus = caret[1] == '-' && !caret[2 + strspn(caret + 2, "0123456789")];
    if (!has_minus && strcmp(caret, "^!") != 0)
        return text;
    int length = (int)(caret - text);
    return arena_format(arena, "%.*s^%s..%.*s", length, text, caret + 2, length, text);
}

bool repository_resolve_range(struct arena *arena, const struct repository *repository,
                              const char *text, struct revision_range *range, struct error *err)
{
    *range = (struct revision_range){0};
    text = expand_parent_shorthand(arena, text);
    const char *dots = strstr(text, "..");
    if (!dots) {
        if (!repository->top[0])
            return FAIL(err, "there is no working tree to compare '%s' with; name two revisions",
                        text);
        range->before = resolve(arena, text, "tree", err);
        return range->before;
    }

    const char *left = arena_substring(arena, text, (size_t)(dots - text));
    bool wants_merge_base = dots[2] == '.';
    const char *right = dots + 2 + wants_merge_base;
    if (wants_merge_base)
        left = find_merge_base(arena, left, right, err);
    if (left)
        range->before = resolve(arena, left, "tree", err);
    if (range->before)
        range->after = resolve(arena, right, "tree", err);
    return range->after;
}

/* Git matches pathspecs only against a tree or an index, and never inside a submodule's tree. So
 * the paths are put in an index of their own. */
const struct dictionary *repository_select(struct arena *arena, string_list pathspecs,
                                           string_list paths, const char *any_id, struct error *err)
{
    struct temporary_folder folder;
    if (!temporary_folder_create(&folder)) {
        error_set(err, "git needs a temporary folder to match the paths: %s", strerror(errno));
        return NULL;
    }
    struct git_target target = {.index_file = path_join(arena, folder.path, "index")};
    struct bytes records = {0};
    /* Git looks for none of the objects that the index names. */
    for (size_t i = 0; i < paths.count; i++) {
        const char *record = arena_format(arena, "100644 %s\t%s", any_id, paths.items[i]);
        bytes_append(&records, record, strlen(record) + 1);
    }
    string_list words = {0};
    git_add_words(arena, &words, NAMES("ls-files", "-z", "--full-name", "--"));
    for (size_t i = 0; i < pathspecs.count; i++)
        ARENA_APPEND(arena, words, pathspecs.items[i]);
    ARENA_APPEND(arena, words, NULL);
    const char *path = NULL;
    if (git_run(target, NAMES("update-index", "-z", "--index-info"), &records, NULL, err))
        path = git_ask(arena, target, words.items, err);
    free(records.items);
    temporary_folder_remove(&folder);
    struct dictionary *selected = path ? dictionary_new(arena) : NULL;
    for (; path && *path; path += strlen(path) + 1)
        dictionary_add_key(selected, path);
    return selected;
}
