#include "platform/file_system.h"

#include "platform/descriptor.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static bool final_path(HANDLE file, wchar_t path[MAX_PATH_SIZE])
{
    DWORD length = GetFinalPathNameByHandleW(file, path, MAX_PATH_SIZE, FILE_NAME_NORMALIZED);
    return length && length < MAX_PATH_SIZE;
}

/* The hash is FNV-1a. */
static uint64_t hash_of_path(HANDLE file)
{
    wchar_t path[MAX_PATH_SIZE] = L"";
    final_path(file, path);
    uint64_t hash = 0xcbf29ce484222325;
    for (const wchar_t *c = path; *c; c++)
        hash = (hash ^ *c) * 0x100000001b3;
    return hash;
}

/* ReFS needs all 128 bits of its file ids, and some network drives give every file the id 0. */
static struct file_identity identity_of(HANDLE file, const BY_HANDLE_FILE_INFORMATION *facts)
{
    struct file_identity identity = {facts->dwVolumeSerialNumber,
                                     (uint64_t)facts->nFileIndexHigh << 32 | facts->nFileIndexLow};
    FILE_ID_INFO id;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id)) {
        uint64_t halves[2];
        memcpy(halves, &id.FileId, sizeof halves);
        identity = (struct file_identity){id.VolumeSerialNumber ^ halves[1], halves[0]};
    }
    if (!identity.inode)
        identity.inode = hash_of_path(file);
    return identity;
}

/* Symbolic links and junctions stand for other names. Other reparse points, such as OneDrive's,
 * are ordinary files and folders. */
static enum file_type type_of(HANDLE file, DWORD attributes)
{
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag);
    if (IsReparseTagNameSurrogate(tag.ReparseTag))
        return FILE_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static bool status_of_handle(HANDLE file, struct file_status *status)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return fail_with_last_error();
    uint64_t size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    /* FAT keeps no time of the last change, so that of the last write counts too. */
    uint64_t changed = (uint64_t)times.ChangeTime.QuadPart + (uint64_t)times.LastWriteTime.QuadPart;
    *status = (struct file_status){
        .type = type_of(file, facts.dwFileAttributes),
        .size = (int64_t)size,
        .identity = identity_of(file, &facts),
        .version = changed ^ size << 32,
    };
    return true;
}

bool system_status(const char *path, enum link_rule rule, struct file_status *status)
{
    HANDLE input = handle_of(STANDARD_INPUT);
    if (!strcmp(path, "/dev/stdin") && GetFileType(input) == FILE_TYPE_DISK)
        return status_of_handle(input, status);
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return false;
    /* A device is not opened, since that alone would connect to a named pipe. */
    if (wide.is_device) {
        *status = (struct file_status){.type = FILE_SPECIAL};
        return true;
    }
    DWORD flags = rule == KEEP_LINK ? FILE_FLAG_OPEN_REPARSE_POINT : 0;
    HANDLE file = open_existing(&wide, FILE_READ_ATTRIBUTES, flags);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool found = status_of_handle(file, status);
    CloseHandle(file);
    return found;
}

bool system_list_folder(const char *path, name_visitor visit, void *context)
{
    struct wide_path pattern;
    if (!path_to_wide(path, &pattern))
        return false;
    size_t length = wcslen(pattern.text);
    wcscat(pattern.text, pattern.text[length - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    /* The top of a drive has no "." to find. */
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND || fail_with_last_error();
    do {
        char name[MAX_PATH_SIZE];
        bool is_dots = !wcscmp(entry.cFileName, L".") || !wcscmp(entry.cFileName, L"..");
        if (!is_dots && path_from_wide(entry.cFileName, name))
            visit(context, name);
    } while (FindNextFileW(search, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES || fail_with_last_error();
    FindClose(search);
    return is_whole;
}

bool system_real_path(const char *path, char real[MAX_PATH_SIZE])
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return false;
    if (wide.is_device)
        return path_from_wide(wide.text, real);
    HANDLE file = open_existing(&wide, FILE_READ_ATTRIBUTES, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    wchar_t final[MAX_PATH_SIZE];
    bool found = final_path(file, final) || fail_with_last_error();
    CloseHandle(file);
    return found && path_from_wide(final, real);
}

/* It gives the end of the whole chain of links, and so fails for one that leads nowhere. */
bool system_read_link(const char *path, char target[MAX_PATH_SIZE])
{
    struct file_status status;
    if (!system_status(path, KEEP_LINK, &status) || status.type != FILE_LINK)
        return false;
    return system_real_path(path, target);
}

bool system_may_write(const char *path)
{
    int descriptor = descriptor_open(path, OPEN_TO_APPEND);
    /* Another program's hold on the file is no matter of permission. */
    return descriptor >= 0 ? descriptor_close(descriptor) : errno == EBUSY;
}

bool system_make_folder(const char *path)
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return false;
    if (GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES)
        return true;
    if (CreateDirectoryW(wide.text, NULL) || GetLastError() == ERROR_ALREADY_EXISTS)
        return true;
    return fail_with_last_error();
}

bool system_patch_file(const char *path, int64_t offset, const void *data, size_t size)
{
    int descriptor = descriptor_open(path, OPEN_TO_APPEND);
    if (descriptor < 0)
        return false;
    SetFilePointerEx(handle_of(descriptor), (LARGE_INTEGER){.QuadPart = offset}, NULL, FILE_BEGIN);
    bool is_written = descriptor_write(descriptor, data, size);
    bool is_closed = descriptor_close(descriptor);
    return is_written && is_closed;
}

bool system_remove_file(const char *path)
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return false;
    return DeleteFileW(wide.text) || fail_with_last_error();
}

bool system_remove_folder(const char *path)
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return false;
    /* Windows would remove a link to a folder, however full that is. */
    struct file_status status;
    if (system_status(path, KEEP_LINK, &status) && status.type == FILE_LINK) {
        errno = ENOTDIR;
        return false;
    }
    return RemoveDirectoryW(wide.text) || fail_with_last_error();
}

/* Windows cannot lock a folder, so the lock is a mutex that is named after the folder's identity.
 * It holds among the processes of one machine. */
bool folder_lock_take(const char *folder, intptr_t *lock)
{
    struct file_status status;
    if (!system_status(folder, FOLLOW_LINK, &status))
        return false;
    wchar_t name[MAX_PATH];
    swprintf(name, MAX_PATH, L"Global\\tmrender-%llx-%llx", status.identity.device,
             status.identity.inode);
    HANDLE mutex = CreateMutexW(NULL, FALSE, name);
    if (!mutex)
        return fail_with_last_error();
    WaitForSingleObject(mutex, INFINITE);
    *lock = (intptr_t)mutex;
    return true;
}

void folder_lock_release(intptr_t lock)
{
    ReleaseMutex((HANDLE)lock);
    CloseHandle((HANDLE)lock);
}
