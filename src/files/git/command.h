/* command.h: runs git, with no shell. Its words are never read as anything but arguments. */
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "platform/child_process.h"

/* Which repository git works on. With all zero, git finds it as it would for the user: from the
 * current folder and the environment. */
struct git_target {
    /* If this is set, git starts there, and ignores the variables that name a repository. */
    const char *folder;
    const char *git_folder; /* If this is set too, `folder` is taken for its working tree. */
    const char *index_file; /* If this is set, it replaces the repository's index. */
};

#define USERS_REPOSITORY ((struct git_target){0})

/* `words` are those that follow "git". */
bool git_start(struct git_target target, const char *const *words, struct child_process *child,
               struct error *err);
/* Waits for git to end. If it has failed, the error is what it said, which may be nothing. */
bool git_finish(struct child_process *child, struct error *err);

/* Runs git to its end, and appends what it prints to `output`. Either that or `input` may be NULL.
 * The input must fit a pipe unless git reads all of it before printing. Failure is as for
 * git_finish(). */
bool git_run(struct git_target target, const char *const *words, const struct bytes *input,
             struct bytes *output, struct error *err);
/* The same, but returns what git prints, less a last newline, or NULL. If that is a list of records
 * that end in NULs, an empty one follows them. */
char *git_ask(struct arena *arena, struct git_target target, const char *const *words,
              struct error *err);
/* Appends `words`, less their NULL. */
void git_add_words(struct arena *arena, string_list *list, const char *const *words);
