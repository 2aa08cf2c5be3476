#include "platform/child_process.h"

#include "platform/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { STREAM_COUNT = 3 };

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Neither end is inherited unless a child is given it. */
static bool open_pipe(int *read_end, int *write_end)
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

static bool open_streams(struct child_process *child, int streams[STREAM_COUNT], bool keeps_errors)
{
    if (!open_pipe(&streams[STDIN_FILENO], &child->input))
        return false;
    if (!open_pipe(&child->output, &streams[STDOUT_FILENO]))
        return false;
    return keeps_errors ? open_pipe(&child->errors, &streams[STDERR_FILENO]) : true;
}

static bool spawn(struct child_process *child, const char *const *arguments,
                  const int streams[STREAM_COUNT])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = 0; number < STREAM_COUNT; number++) {
        if (streams[number] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[number], number);
        else
            posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_WRONLY, 0);
    }
    pid_t id = 0;
    int failure = posix_spawnp(&id, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    child->handle = id;
    errno = failure;
    return !failure;
}

static void close_pipes(struct child_process *child)
{
    close_if_open(&child->input);
    close_if_open(&child->output);
    close_if_open(&child->errors);
}

bool child_process_start(struct child_process *child, const char *const *arguments,
                         bool keeps_errors)
{
    /* Without the lock, one child could inherit a pipe of another's, which would then never end. */
    static struct mutex lock = MUTEX_INITIALIZER;
    mutex_lock(&lock);
    int streams[STREAM_COUNT] = {-1, -1, -1};
    *child = (struct child_process){-1, -1, -1, 0};
    bool started = open_streams(child, streams, keeps_errors);
    if (started)
        started = spawn(child, arguments, streams);
    int cause = errno;
    for (int number = 0; number < STREAM_COUNT; number++)
        close_if_open(&streams[number]);
    if (!started)
        close_pipes(child);
    mutex_unlock(&lock);
    errno = cause;
    return started;
}

void child_process_close_input(struct child_process *child)
{
    close_if_open(&child->input);
}

int child_process_finish(struct child_process *child)
{
    close_pipes(child);
    int status;
    if (waitpid((pid_t)child->handle, &status, 0) < 0 || !WIFEXITED(status))
        return -1;
    return WEXITSTATUS(status);
}
