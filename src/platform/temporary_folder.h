/* temporary_folder.h: a place for scratch files. */
#pragma once

#include "platform/file_system.h"

/* Makes an empty folder that only this user can enter, among the system's temporary files, and
 * gives its absolute path. The caller removes it. After a failure, errno gives the cause. */
bool temporary_folder_create(char path[MAX_PATH_SIZE]);
