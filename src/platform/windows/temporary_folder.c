#include "platform/temporary_folder.h"

#include "platform/windows/win32.h"

#include <stdio.h>

/* Each user has a temporary folder, whose permissions the new one inherits. */
bool temporary_folder_create(char path[MAX_PATH_SIZE])
{
    wchar_t parent[MAX_PATH + 1];
    if (!GetTempPathW(MAX_PATH + 1, parent))
        return fail_with_last_error();
    for (unsigned number = 0;; number++) {
        wchar_t folder[MAX_PATH_SIZE];
        swprintf(folder, MAX_PATH_SIZE, L"%lstmrender-%lu-%u", parent, GetCurrentProcessId(),
                 number);
        if (CreateDirectoryW(folder, NULL))
            return path_from_wide(folder, path);
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            return fail_with_last_error();
    }
}
