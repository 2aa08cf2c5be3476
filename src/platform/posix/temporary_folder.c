#include "platform/temporary_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool temporary_folder_create(char path[MAX_PATH_SIZE])
{
    const char *parent = getenv("TMPDIR");
    snprintf(path, MAX_PATH_SIZE, "%s/tmrender-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    return mkdtemp(path);
}
