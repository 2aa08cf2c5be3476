#include "files/git/command.h"

#include "base/integers.h"
#include "base/text.h"
#include "files/byte_source.h"
#include "platform/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Editors and hooks set these for their own calls of git. Here they would change what a path means,
 * hold back answers, or stop a download. */
static const char *const unwanted_variables[] = {
    "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS",           "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",   "GIT_REDIRECT_STDOUT",          "GIT_FLUSH",
    "GIT_LFS_SKIP_SMUDGE",   "GIT_LFS_SKIP_DOWNLOAD_ERRORS", NULL};

static const char *const repository_variables[] = {"GIT_DIR",
                                                   "GIT_COMMON_DIR",
                                                   "GIT_WORK_TREE",
                                                   "GIT_INDEX_FILE",
                                                   "GIT_OBJECT_DIRECTORY",
                                                   "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                                   NULL};

void git_add_words(struct arena *arena, string_list *list, const char *const *words)
{
    for (; *words; words++)
        ARENA_APPEND(arena, *list, *words);
}

bool git_start(struct git_target target, const char *const *words, struct child_process *child,
               struct error *err)
{
    struct arena scratch = {0};
    string_list arguments = {0}, variables = {0};
    /* Without the option, some commands that only read would refresh the index. */
    git_add_words(&scratch, &arguments, NAMES("git", "--no-optional-locks"));
    git_add_words(&scratch, &variables, unwanted_variables);
    if (target.folder) {
        git_add_words(&scratch, &arguments,
                      NAMES("-C", target.folder, "-c", "safe.bareRepository=all"));
        git_add_words(&scratch, &variables, repository_variables);
    }
    if (target.git_folder)
        git_add_words(&scratch, &arguments, NAMES("--git-dir", target.git_folder, "--work-tree=."));
    if (target.index_file) {
        /* The repository's settings for its index would write beside that, or run programs. */
        git_add_words(&scratch, &arguments,
                      NAMES("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c",
                            "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"));
        ARENA_APPEND(&scratch, variables,
                     arena_format(&scratch, "GIT_INDEX_FILE=%s", target.index_file));
    }
    git_add_words(&scratch, &arguments, words);
    ARENA_APPEND(&scratch, arguments, NULL);
    ARENA_APPEND(&scratch, variables, NULL);
    bool started = child_process_start(child, arguments.items, variables.items);
    if (!started && errno == ENOENT)
        error_set(err, "git is needed to read revisions, and is not on the PATH");
    else if (!started)
        error_set(err, "git cannot be started: %s", strerror(errno));
    arena_free(&scratch);
    return started;
}

/* These lines give progress or general advice, or name a log that will be gone. */
static bool is_noise(const char *line)
{
    static const char *const starts[] = {"hint: ", "Downloading ", "Errors logged to ",
                                         "Use `git lfs logs"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(line, starts[i]))
            return true;
    return false;
}

/* Joins the last lines of the file `errors` into one. */
static void describe_failure(int errors, struct error *err)
{
    char text[sizeof err->message / 2];
    int64_t start = max64(descriptor_size(errors) - (int64_t)sizeof text + 1, 0);
    text[max64(descriptor_read_at(errors, start, text, sizeof text - 1), 0)] = 0;
    error_set(err, "%s", start ? "..." : "");
    for (const char *line = text; *line; line += strspn(line, "\r\n\t ")) {
        if (text_starts_with(line, "fatal: ") || text_starts_with(line, "error: "))
            line = strchr(line, ' ') + 1;
        int length = (int)strcspn(line, "\r\n");
        size_t used = strlen(err->message);
        const char *separator = used && strchr(".:", err->message[used - 1]) ? " " : "; ";
        if (length && !is_noise(line))
            error_append(err, "%s%.*s", used ? separator : "", length, line);
        line += length;
    }
}

bool git_finish(struct child_process *child, struct error *err)
{
    bool succeeded = child_process_finish(child);
    if (!succeeded)
        describe_failure(child->errors, err);
    if (child->errors >= 0)
        descriptor_close(child->errors);
    return succeeded;
}

bool git_run(struct git_target target, const char *const *words, const struct bytes *input,
             struct bytes *output, struct error *err)
{
    struct child_process child;
    if (!git_start(target, words, &child, err))
        return false;
    /* If git does not take the input, its status says why. */
    if (input)
        descriptor_write(child.input, input->items, input->count);
    child_process_close_input(&child);
    struct byte_source *pipe = byte_source_of_descriptor(child.output);
    child.output = -1;
    struct bytes unwanted = {0};
    bool is_read = byte_source_read_all(pipe, output ? output : &unwanted, err);
    free(unwanted.items);
    byte_source_close(pipe);
    return git_finish(&child, is_read ? err : IGNORE_ERROR) && is_read;
}

char *git_ask(struct arena *arena, struct git_target target, const char *const *words,
              struct error *err)
{
    struct bytes output = {0};
    bool has_run = git_run(target, words, NULL, &output, err);
    output.count -= output.count && output.items[output.count - 1] == '\n';
    char *text = bytes_into_string(arena, &output);
    return has_run ? text : NULL;
}
