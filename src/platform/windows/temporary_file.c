/* A temporary file is marked for deletion while it is written, so Windows removes it however the
 * process ends. There is no list of files to remove. */
#include "platform/temporary_file.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <wchar.h>

enum { MAX_NAME_LENGTH = 48, MAX_PERMISSIONS_SIZE = 8192, RENAME_TRIES = 10 };

/* The process must not end while a file exists without its mark. */
static atomic_int unmarked_files;
static atomic_bool abandoned;
static atomic_uint serial;

static void enter_unmarked_state(void)
{
    unmarked_files++;
    if (abandoned) {
        unmarked_files--;
        Sleep(INFINITE);
    }
}

static bool mark_for_deletion(HANDLE file, bool is_marked)
{
    FILE_DISPOSITION_INFO disposition = {is_marked};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition);
}

static bool name_temporary(const struct wide_path *target, unsigned number, struct wide_path *path)
{
    *path = *target;
    wchar_t *name = wcsrchr(path->text, L'\\') + 1;
    if (name + MAX_NAME_LENGTH > path->text + MAX_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return false;
    }
    swprintf(name, MAX_NAME_LENGTH, L".tmrender-%lu-%u", GetCurrentProcessId(), number);
    return true;
}

static HANDLE create_marked(const struct wide_path *path, SECURITY_ATTRIBUTES *security)
{
    enter_unmarked_state();
    HANDLE file = CreateFileW(path->text, GENERIC_READ | GENERIC_WRITE | DELETE, SHARE_ALL,
                              security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        fail_with_last_error();
    else
        mark_for_deletion(file, true);
    unmarked_files--;
    return file;
}

bool temporary_file_create(struct temporary_file *file, const char *target, bool replaces)
{
    struct wide_path wide_target;
    if (!path_to_wide(target, &wide_target))
        return false;
    /* A colon after the drive's would name a hidden stream within another file. */
    if (wcspbrk(wcsrchr(wide_target.text, L'\\'), L":*?\"<>|")) {
        errno = EINVAL;
        return false;
    }
    alignas(SECURITY_DESCRIPTOR) char permissions[MAX_PERMISSIONS_SIZE];
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    DWORD size;
    if (replaces && GetFileSecurityW(wide_target.text, DACL_SECURITY_INFORMATION, permissions,
                                     sizeof permissions, &size))
        security.lpSecurityDescriptor = permissions;
    do {
        struct wide_path path;
        file->place = (int)serial++;
        if (!name_temporary(&wide_target, (unsigned)file->place, &path))
            return false;
        file->descriptor = descriptor_of(create_marked(&path, &security));
    } while (file->descriptor < 0 && errno == EEXIST);
    return file->descriptor >= 0;
}

/* Unlike MoveFileEx(), this replaces a file that is open, if its reader allows that. It needs
 * Windows 10 and NTFS. */
static bool replace_open_file(const struct wide_path *path, const struct wide_path *target)
{
    enum { FILE_RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_size;
        wchar_t name[MAX_PATH_SIZE];
    } request = {.flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS,
                 .name_size = (DWORD)(wcslen(target->text) * sizeof(wchar_t))};
    wcscpy(request.name, target->text);
    HANDLE file = open_existing(path, DELETE, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool replaced = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX,
                                               &request, sizeof request);
    CloseHandle(file);
    return replaced;
}

/* Virus scanners and viewers hold a file for a moment, so it tries for about a second. */
static bool rename_patiently(const struct wide_path *path, const struct wide_path *target)
{
    for (int tries = 0; tries < RENAME_TRIES; tries++) {
        if (MoveFileExW(path->text, target->text, MOVEFILE_REPLACE_EXISTING))
            return true;
        fail_with_last_error();
        int cause = errno;
        if (cause != EACCES && cause != EBUSY)
            return false;
        if (replace_open_file(path, target))
            return true;
        Sleep(1U << tries);
        errno = cause;
    }
    return false;
}

bool temporary_file_commit(struct temporary_file *file, const char *target)
{
    struct wide_path wide_target;
    struct wide_path path;
    if (!path_to_wide(target, &wide_target) ||
        !name_temporary(&wide_target, (unsigned)file->place, &path)) {
        temporary_file_discard(file);
        return false;
    }
    enter_unmarked_state();
    HANDLE handle = handle_of(file->descriptor);
    mark_for_deletion(handle, false);
    bool committed =
        CloseHandle(handle) ? rename_patiently(&path, &wide_target) : fail_with_last_error();
    if (!committed)
        DeleteFileW(path.text);
    unmarked_files--;
    return committed;
}

void temporary_file_discard(struct temporary_file *file)
{
    CloseHandle(handle_of(file->descriptor));
}

bool system_remove_if_left_behind(const char *path)
{
    (void)path;
    return false;
}

void temporary_files_abandon(void)
{
    abandoned = true;
    while (unmarked_files)
        Sleep(1);
}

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
