/* A signal handler cannot list a folder, and a child may still be writing in it. So a shell removes
 * the folder when it reads a line, or when the pipe that it reads has no writer left. */
#include "platform/temporary_folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool temporary_folder_create(struct temporary_folder *folder)
{
    static const char script[] =
        "trap '' HUP INT QUIT TERM; read -r line; command -p rm -rf \"$0\"";
    const char *parent = getenv("TMPDIR");
    snprintf(folder->path, sizeof folder->path, "%s/tmrender-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder->path))
        return false;
    const char *const arguments[] = {"/bin/sh", "-c", script, folder->path, NULL};
    if (!child_process_start(&folder->remover, arguments, (const char *const[]){NULL})) {
        rmdir(folder->path);
        return false;
    }
    /* Later children inherit the pipe, so the shell waits for them too. */
    fcntl(folder->remover.input, F_SETFD, 0);
    return true;
}

void temporary_folder_remove(struct temporary_folder *folder)
{
    (void)!write(folder->remover.input, "\n", 1);
    child_process_finish(&folder->remover);
    if (folder->remover.errors >= 0)
        close(folder->remover.errors);
}
