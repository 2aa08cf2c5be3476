/* child_process.h: runs another program, with no shell, and talks to it through pipes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct child_process {
    /* These pipes lead to its standard input and output. Each is -1 once it is closed. */
    int input, output;
    /* Its standard error goes to this nameless file, which unlike a pipe never fills up. It is -1
     * if no such file can be made. */
    int errors;
    intptr_t handle;
};

/* `arguments` starts with a program to look for on the PATH. `variables` changes the environment:
 * "NAME=VALUE" sets a variable, and "NAME" removes it. Both lists end with NULL. On failure, errno
 * gives the cause. */
bool child_process_start(struct child_process *child, const char *const *arguments,
                         const char *const *variables);
void child_process_close_input(struct child_process *child);
/* Closes the pipes and waits. Returns whether the exit status was 0. The caller may then read
 * `errors`, and must close it. */
bool child_process_finish(struct child_process *child);

/* Each system supplies these steps of the functions above. A child inherits only the descriptors
 * that it is given. */
bool open_pipe(int *read_end, int *write_end);
int open_nameless_file(void);
bool spawn_child(struct child_process *child, const char *const *arguments,
                 const char *const *variables, int input, int output);
bool wait_for_child(const struct child_process *child);
