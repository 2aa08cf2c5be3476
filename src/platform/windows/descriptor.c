/* The C library's streams are not used, so no byte is ever taken for the end of a line or file. */
#include "platform/descriptor.h"

#include "platform/windows/win32.h"

#include <errno.h>

enum { MAX_TRANSFER = 16 * 1024 * 1024, CONSOLE_CHUNK = 4096, MAX_CHARACTER_SIZE = 4 };

static DWORD transfer_size(size_t size)
{
    return size < MAX_TRANSFER ? (DWORD)size : MAX_TRANSFER;
}

int descriptor_open(const char *path, enum open_mode mode)
{
    struct wide_path wide;
    if (!path_to_wide(path, &wide))
        return -1;
    int descriptor =
        descriptor_of(open_existing(&wide, mode == OPEN_TO_READ ? GENERIC_READ : GENERIC_WRITE, 0));
    if (mode == OPEN_TO_APPEND && descriptor >= 0 && descriptor_size(descriptor))
        SetFilePointerEx(handle_of(descriptor), (LARGE_INTEGER){0}, NULL, FILE_END);
    return descriptor;
}

int descriptor_duplicate(int descriptor)
{
    HANDLE process = GetCurrentProcess();
    HANDLE copy;
    if (DuplicateHandle(process, handle_of(descriptor), process, &copy, 0, FALSE,
                        DUPLICATE_SAME_ACCESS))
        return descriptor_of(copy);
    fail_with_last_error();
    return -1;
}

bool descriptor_close(int descriptor)
{
    return CloseHandle(handle_of(descriptor)) || fail_with_last_error();
}

/* Reads from `place`, or if that is NULL from where the last read ended. */
static ptrdiff_t read_handle(HANDLE handle, OVERLAPPED *place, void *data, size_t size)
{
    DWORD count;
    if (ReadFile(handle, data, transfer_size(size), &count, place))
        return count;
    if (GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF)
        return 0;
    fail_with_last_error();
    return -1;
}

ptrdiff_t descriptor_read(int descriptor, void *data, size_t size)
{
    return read_handle(handle_of(descriptor), NULL, data, size);
}

ptrdiff_t descriptor_read_at(int descriptor, int64_t offset, void *data, size_t size)
{
    HANDLE handle = handle_of(descriptor);
    LARGE_INTEGER position;
    if (GetFileType(handle) != FILE_TYPE_DISK ||
        !SetFilePointerEx(handle, (LARGE_INTEGER){0}, &position, FILE_CURRENT)) {
        errno = ESPIPE;
        return -1;
    }
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    ptrdiff_t count = read_handle(handle, &place, data, size);
    /* Unlike pread(), that has moved the file's position. */
    SetFilePointerEx(handle, position, NULL, FILE_BEGIN);
    return count;
}

/* The size of a first piece of `text` that cuts no character in two. */
static size_t console_chunk_size(const char *text, size_t size)
{
    if (size <= CONSOLE_CHUNK)
        return size;
    size_t chunk = CONSOLE_CHUNK;
    while (chunk > CONSOLE_CHUNK - MAX_CHARACTER_SIZE && (text[chunk] & 0xc0) == 0x80)
        chunk--;
    return chunk;
}

/* A console would read bytes in its own code page, which is shared with other programs. */
static bool write_to_console(HANDLE console, const char *text, size_t size)
{
    while (size) {
        size_t chunk = console_chunk_size(text, size);
        wchar_t wide[CONSOLE_CHUNK];
        int length = MultiByteToWideChar(CP_UTF8, 0, text, (int)chunk, wide, CONSOLE_CHUNK);
        DWORD written;
        if (!WriteConsoleW(console, wide, (DWORD)length, &written, NULL))
            return fail_with_last_error();
        text += chunk;
        size -= chunk;
    }
    return true;
}

bool descriptor_write(int descriptor, const void *data, size_t size)
{
    HANDLE handle = handle_of(descriptor);
    if (descriptor <= STANDARD_ERROR && descriptor_is_terminal(descriptor))
        return write_to_console(handle, data, size);
    const char *rest = data;
    while (size) {
        DWORD count;
        if (!WriteFile(handle, rest, transfer_size(size), &count, NULL))
            return fail_with_last_error();
        rest += count;
        size -= count;
    }
    return true;
}

int64_t descriptor_size(int descriptor)
{
    HANDLE handle = handle_of(descriptor);
    LARGE_INTEGER size;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size))
        return 0;
    return size.QuadPart;
}

bool descriptor_is_terminal(int descriptor)
{
    HANDLE handle = handle_of(descriptor);
    DWORD mode;
    return GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode);
}
