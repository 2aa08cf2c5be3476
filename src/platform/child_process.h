/* child_process.h: runs another program, with no shell, and talks to it through pipes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct child_process {
    /* These descriptors lead to its standard streams. `input` is -1 once it is closed, and `errors`
     * is -1 if they are dropped. */
    int input, output, errors;
    intptr_t handle;
};

/* `arguments` is NULL-terminated, and starts with a program to look for on the PATH. On failure,
 * errno gives the cause. */
bool child_process_start(struct child_process *child, const char *const *arguments,
                         bool keeps_errors);
void child_process_close_input(struct child_process *child);
/* Closes the pipes and waits. Returns the exit status, or -1 if the program was killed. */
int child_process_finish(struct child_process *child);
