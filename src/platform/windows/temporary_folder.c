#include "platform/temporary_folder.h"

#include "platform/windows/win32.h"

#include <stdio.h>

/* Each user has a temporary folder, whose permissions the new one inherits. */
bool temporary_folder_create(struct temporary_folder *result)
{
    wchar_t parent[MAX_PATH + 1];
    if (!GetTempPathW(MAX_PATH + 1, parent))
        return fail_with_last_error();
    for (unsigned number = 0;; number++) {
        wchar_t folder[MAX_PATH_SIZE];
        swprintf(folder, MAX_PATH_SIZE, L"%lstmrender-%lu-%u", parent, GetCurrentProcessId(),
                 number);
        if (CreateDirectoryW(folder, NULL))
            return path_from_wide(folder, result->path);
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            return fail_with_last_error();
    }
}

static void remove_below(void *folder, const char *name)
{
    char path[MAX_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    if (system_remove_file(path))
        return;
    system_list_folder(path, remove_below, path);
    system_remove_folder(path);
}

void temporary_folder_remove(struct temporary_folder *folder)
{
    system_list_folder(folder->path, remove_below, folder->path);
    system_remove_folder(folder->path);
}
