/* temporary_folder.h: a place for the scratch files of child processes. */
#pragma once

#include "platform/child_process.h"
#include "platform/file_system.h"

struct temporary_folder {
    char path[MAX_PATH_SIZE];     /* It is absolute. */
    struct child_process remover; /* Windows has none. */
};

/* Makes an empty folder that only this user can enter, among the system's temporary files. Except
 * on Windows, it goes even if this process is interrupted or killed. After a failure, errno gives
 * the cause. */
bool temporary_folder_create(struct temporary_folder *folder);
/* Removes it with all that it holds. */
void temporary_folder_remove(struct temporary_folder *folder);
