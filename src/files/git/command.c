#include "files/git/command.h"

#include "base/text.h"
#include "files/byte_source.h"
#include "platform/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool git_start(const char *git_folder, const char *const *words, bool keeps_errors,
               struct child_process *child, struct error *err)
{
    LIST(const char *) arguments = {0};
    LIST_APPEND(arguments, "git");
    /* Without this, some commands that only read would refresh the index. */
    LIST_APPEND(arguments, "--no-optional-locks");
    if (git_folder) {
        LIST_APPEND(arguments, "--git-dir");
        LIST_APPEND(arguments, git_folder);
    }
    for (; *words; words++)
        LIST_APPEND(arguments, *words);
    LIST_APPEND(arguments, NULL);
    bool started = child_process_start(child, arguments.items, keeps_errors);
    if (!started && errno == ENOENT)
        error_set(err, "git is needed to read revisions, and is not on the PATH");
    else if (!started)
        error_set(err, "git cannot be started: %s", strerror(errno));
    free(arguments.items);
    return started;
}

/* Reads a pipe to its end, and closes it. */
static bool drain_pipe(int *descriptor, struct bytes *bytes, struct error *err)
{
    struct byte_source *pipe = byte_source_of_descriptor(*descriptor);
    *descriptor = -1;
    bool is_read = byte_source_read_all(pipe, bytes, err);
    byte_source_close(pipe);
    return is_read;
}

/* Git puts advice after its complaint, so the line to show is the last that is labelled. */
static void describe_failure(struct bytes *complaints, struct error *err)
{
    static const char *const labels[] = {"fatal: ", "error: "};
    bytes_append(complaints, "", 1);
    const char *text = (const char *)complaints->items;
    const char *chosen = text;
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (text_starts_with(line, labels[i]))
                chosen = line + strlen(labels[i]);
        line += strcspn(line, "\r\n");
    }
    error_set(err, "%.*s", (int)strcspn(chosen, "\r\n"), chosen);
}

bool git_run(const char *git_folder, const char *const *words, const struct bytes *input,
             struct bytes *output, struct error *err)
{
    struct child_process child;
    if (!git_start(git_folder, words, true, &child, err))
        return false;
    /* If git does not take the input, its status says why. */
    if (input)
        descriptor_write(child.input, input->items, input->count);
    child_process_close_input(&child);
    struct bytes complaints = {0};
    bool is_read = drain_pipe(&child.output, output, err);
    if (is_read)
        is_read = drain_pipe(&child.errors, &complaints, err);
    bool succeeded = child_process_finish(&child) == 0;
    if (is_read && !succeeded)
        describe_failure(&complaints, err);
    free(complaints.items);
    return is_read && succeeded;
}

const char *git_ask(struct arena *arena, const char *git_folder, const char *const *words,
                    struct error *err)
{
    struct bytes output = {0};
    const char *line = NULL;
    if (git_run(git_folder, words, NULL, &output, err))
        line = arena_substring(arena, (const char *)output.items, output.count - !!output.count);
    free(output.items);
    return line;
}
