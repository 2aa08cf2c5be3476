#include "platform/child_process.h"

#include "platform/descriptor.h"
#include "platform/threads.h"

#include <errno.h>

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        descriptor_close(*descriptor);
    *descriptor = -1;
}

bool child_process_start(struct child_process *child, const char *const *arguments,
                         const char *const *variables)
{
    /* Without the lock, one child could inherit a pipe of another's, which would then never end. */
    static struct mutex lock = MUTEX_INITIALIZER;
    mutex_lock(&lock);
    *child = (struct child_process){-1, -1, open_nameless_file(), 0};
    int input = -1, output = -1; /* These are the child's ends of the pipes. */
    bool started = open_pipe(&input, &child->input) && open_pipe(&child->output, &output);
    if (started)
        started = spawn_child(child, arguments, variables, input, output);
    int cause = errno;
    close_if_open(&input);
    close_if_open(&output);
    if (!started) {
        close_if_open(&child->input);
        close_if_open(&child->output);
        close_if_open(&child->errors);
    }
    mutex_unlock(&lock);
    errno = cause;
    return started;
}

void child_process_close_input(struct child_process *child)
{
    close_if_open(&child->input);
}

bool child_process_finish(struct child_process *child)
{
    close_if_open(&child->input);
    close_if_open(&child->output);
    return wait_for_child(child);
}
