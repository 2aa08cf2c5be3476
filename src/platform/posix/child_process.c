#include "platform/child_process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

bool open_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe(ends))
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *read_end = ends[0];
    *write_end = ends[1];
    return true;
}

int open_nameless_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    fclose(file);
    return descriptor;
}

static bool is_changed(const char *variable, const char *const *changes)
{
    size_t length = strcspn(variable, "=");
    for (; *changes; changes++)
        if (strcspn(*changes, "=") == length && !strncmp(*changes, variable, length))
            return true;
    return false;
}

/* The caller frees the list, but not its strings. */
static const char **changed_environment(const char *const *changes)
{
    size_t size = 1;
    for (char **variable = environ; *variable; variable++)
        size++;
    for (const char *const *change = changes; *change; change++)
        size++;
    const char **list = calloc(size, sizeof *list);
    const char **end = list;
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes))
            *end++ = *variable;
    for (; *changes; changes++)
        if (strchr(*changes, '='))
            *end++ = *changes;
    return list;
}

bool spawn_child(struct child_process *child, const char *const *arguments,
                 const char *const *variables, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (child->errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, child->errors, STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const char **environment = changed_environment(variables);
    pid_t id = 0;
    int failure =
        posix_spawnp(&id, arguments[0], &actions, NULL, (char **)arguments, (char **)environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    child->handle = id;
    errno = failure;
    return !failure;
}

bool wait_for_child(const struct child_process *child)
{
    int status;
    return waitpid((pid_t)child->handle, &status, 0) >= 0 && status == 0;
}
