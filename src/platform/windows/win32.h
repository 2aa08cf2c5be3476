/* win32.h: translates between the program's terms and Windows's: UTF-8 and UTF-16, slashes and
 * backslashes, descriptors and handles, errno and error codes. */
#pragma once

#include "platform/file_system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* An open file never stops another program from reading, saving or removing it. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* An absolute path that starts with \\?\, which lifts the limit of 260 characters. */
struct wide_path {
    wchar_t text[MAX_PATH_SIZE];
    bool is_device; /* Such as NUL, CON or a named pipe. These start with \\.\ instead. */
};

/* On failure these two set errno. */
bool path_to_wide(const char *path, struct wide_path *wide);
bool path_from_wide(const wchar_t *wide, char path[MAX_PATH_SIZE]);

/* The caller frees the result. */
wchar_t *text_to_wide(const char *text);
char *text_from_wide(const wchar_t *wide);

/* Opens a file or folder that exists. On failure it sets errno, and gives INVALID_HANDLE_VALUE. */
HANDLE open_existing(const struct wide_path *path, DWORD access, DWORD flags);

/* A descriptor is a handle, all of which fit in an int, or one of the three standard numbers. */
HANDLE handle_of(int descriptor);
int descriptor_of(HANDLE handle);

/* Sets errno from GetLastError(), and returns false. */
bool fail_with_last_error(void);
