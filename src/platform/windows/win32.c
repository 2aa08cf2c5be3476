#include "platform/windows/win32.h"

#include "platform/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static const wchar_t long_prefix[] = L"\\\\?\\";
static const wchar_t long_network_prefix[] = L"\\\\?\\UNC\\";
static const wchar_t device_prefix[] = L"\\\\.\\";
static const wchar_t network_prefix[] = L"\\\\";

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return !wcsncmp(text, start, wcslen(start));
}

static bool fail_as(int cause)
{
    errno = cause;
    return false;
}

struct share {
    char *name; /* It has the form //server/share. */
    struct share *next;
};

static struct share *trusted_shares;
static bool hides_other_shares;

/* The length of the //server/share at the start of `path`, or 0. */
static size_t share_length(const char *path)
{
    static const char separators[] = "/\\";
    if (strspn(path, separators) < 2)
        return 0;
    size_t length = 2 + strcspn(path + 2, separators);
    return path[length] ? length + 1 + strcspn(path + length + 1, separators) : length;
}

void system_trust_share_of(const char *path)
{
    size_t length = share_length(path);
    if (!length)
        return;
    struct share *share = malloc(sizeof *share);
    *share = (struct share){calloc(length + 1, 1), trusted_shares};
    memcpy(share->name, path, length);
    trusted_shares = share;
}

void system_hide_other_shares(void)
{
    hides_other_shares = true;
}

static bool is_hidden(const char *path)
{
    size_t length = share_length(path);
    if (!length || !hides_other_shares)
        return false;
    for (const struct share *share = trusted_shares; share; share = share->next)
        if (strlen(share->name) == length && !_strnicmp(share->name, path, length))
            return false;
    return true;
}

bool path_to_wide(const char *path, struct wide_path *wide)
{
    enum { ROOM = MAX_PATH_SIZE - sizeof long_network_prefix / sizeof(wchar_t) };
    if (!path[0] || is_hidden(path))
        return fail_as(ENOENT);
    /* git gives this name to the missing side of a diff, on Windows too. */
    if (!strcmp(path, "/dev/null"))
        path = "NUL";
    wchar_t given[MAX_PATH_SIZE];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, ROOM))
        return fail_with_last_error();
    /* "C:" is what is left of "C:/" once its slash is cut, and not that drive's current folder. */
    if (given[1] == L':' && !given[2])
        wcscat(given, L"\\");
    wchar_t full[MAX_PATH_SIZE];
    DWORD length = GetFullPathNameW(given, ROOM, full, NULL);
    if (!length)
        return fail_with_last_error();
    if (length >= ROOM)
        return fail_as(ENAMETOOLONG);

    wide->is_device = starts_with(full, device_prefix);
    if (wide->is_device || starts_with(full, long_prefix)) {
        wcscpy(wide->text, full);
    } else if (starts_with(full, network_prefix)) {
        wcscpy(wide->text, long_network_prefix);
        wcscat(wide->text, full + wcslen(network_prefix));
    } else {
        wcscpy(wide->text, long_prefix);
        wcscat(wide->text, full);
    }
    return true;
}

bool path_from_wide(const wchar_t *wide, char path[MAX_PATH_SIZE])
{
    int start = 0;
    if (starts_with(wide, long_network_prefix)) {
        wide += wcslen(long_network_prefix);
        path[start++] = '/';
        path[start++] = '/';
    } else if (starts_with(wide, long_prefix) && wide[wcslen(long_prefix) + 1] == L':') {
        wide += wcslen(long_prefix);
    }
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + start, MAX_PATH_SIZE - start, NULL, NULL))
        return fail_with_last_error();
    for (char *c = path; *c; c++)
        if (*c == '\\')
            *c = '/';
    return true;
}

wchar_t *text_to_wide(const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)length + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *text_from_wide(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

HANDLE open_existing(const struct wide_path *path, DWORD access, DWORD flags)
{
    HANDLE handle = CreateFileW(path->text, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        fail_with_last_error();
    return handle;
}

HANDLE handle_of(int descriptor)
{
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    bool is_standard = descriptor >= STANDARD_INPUT && descriptor <= STANDARD_ERROR;
    return is_standard ? GetStdHandle(standard[descriptor]) : LongToHandle(descriptor);
}

int descriptor_of(HANDLE handle)
{
    return HandleToLong(handle);
}

bool fail_with_last_error(void)
{
    static const struct {
        int cause;
        DWORD codes[11]; /* A zero ends them. */
    } causes[] = {
        {ENOENT,
         {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE, ERROR_NOT_READY,
          ERROR_INVALID_NAME, ERROR_BAD_PATHNAME, ERROR_BAD_NETPATH, ERROR_BAD_NET_NAME,
          ERROR_DELETE_PENDING, ERROR_CANT_RESOLVE_FILENAME}},
        {EACCES,
         {ERROR_ACCESS_DENIED, ERROR_NETWORK_ACCESS_DENIED, ERROR_LOGON_FAILURE,
          ERROR_CANT_ACCESS_FILE}},
        {EBUSY, {ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE}},
        {EEXIST, {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
        {ENOTDIR, {ERROR_DIRECTORY}},
        {ENOTEMPTY, {ERROR_DIR_NOT_EMPTY}},
        {ENOSPC, {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL}},
        {EROFS, {ERROR_WRITE_PROTECT}},
        {EPIPE, {ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED}},
        {ENAMETOOLONG, {ERROR_FILENAME_EXCED_RANGE, ERROR_INSUFFICIENT_BUFFER}},
        {EILSEQ, {ERROR_NO_UNICODE_TRANSLATION}},
        {ENOMEM, {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY}},
        {EMFILE, {ERROR_TOO_MANY_OPEN_FILES}},
        {EBADF, {ERROR_INVALID_HANDLE}},
        {EINVAL, {ERROR_INVALID_PARAMETER}},
    };
    for (size_t i = 0; i < ARRAYSIZE(causes); i++)
        for (const DWORD *code = causes[i].codes; *code; code++)
            if (*code == GetLastError())
                return fail_as(causes[i].cause);
    return fail_as(EIO);
}
