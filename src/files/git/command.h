/* command.h: runs git, with no shell. Its words are never read as anything but arguments. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "platform/child_process.h"

/* The words that follow "git", as a NULL-terminated list. */
#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Starts git on the repository whose git folder is `git_folder`. If that is NULL, git looks for one
 * round the current folder. */
bool git_start(const char *git_folder, const char *const *words, bool keeps_errors,
               struct child_process *child, struct error *err);

/* Runs git to its end, giving it `input`, which must fit a pipe and may be NULL. What it prints is
 * appended to `output`. If it fails, the error is its last complaint, which may be empty. */
bool git_run(const char *git_folder, const char *const *words, const struct bytes *input,
             struct bytes *output, struct error *err);

/* The same for a command that prints one line. Returns that without its newline, or NULL. */
const char *git_ask(struct arena *arena, const char *git_folder, const char *const *words,
                    struct error *err);
