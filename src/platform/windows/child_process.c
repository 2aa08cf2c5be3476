#include "platform/child_process.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { PIPE_SIZE = 64 * 1024, MAX_VARIABLE_LENGTH = 32768 };

static bool is_absolute(const wchar_t *folder)
{
    if (folder[0] == L'\\')
        return folder[1] == L'\\';
    return folder[0] && folder[1] == L':' && (folder[2] == L'\\' || folder[2] == L'/');
}

/* Windows would look in the current folder first, where a checkout could supply its own git.exe.
 * So only the PATH's absolute folders are searched. */
static bool find_program(const char *name, wchar_t program[MAX_PATH_SIZE])
{
    wchar_t folders[MAX_VARIABLE_LENGTH] = L"";
    GetEnvironmentVariableW(L"PATH", folders, MAX_VARIABLE_LENGTH);
    for (const wchar_t *rest = folders; *rest; rest += wcsspn(rest, L";\"")) {
        size_t length = wcscspn(rest, L";\"");
        swprintf(program, MAX_PATH_SIZE, L"%.*ls\\%s.exe", (int)length, rest, name);
        if (is_absolute(rest) && GetFileAttributesW(program) != INVALID_FILE_ATTRIBUTES)
            return true;
        rest += length;
    }
    errno = ENOENT;
    return false;
}

/* The child splits its command line itself. There, backslashes are special only before a quote.
 * Returns the end of what it wrote. */
static char *append_quoted(char *out, const char *argument)
{
    *out++ = '"';
    size_t backslashes = 0;
    for (const char *c = argument;; c++) {
        if (*c == '"' || !*c) {
            size_t added = backslashes + (*c == '"');
            memset(out, '\\', added);
            out += added;
        }
        if (!*c)
            break;
        backslashes = *c == '\\' ? backslashes + 1 : 0;
        *out++ = *c;
    }
    *out++ = '"';
    return out;
}

/* The caller frees the result. */
static wchar_t *command_line_of(const char *const *arguments)
{
    size_t size = 1;
    for (const char *const *argument = arguments; *argument; argument++)
        size += 2 * strlen(*argument) + sizeof "\"\" ";
    char *line = calloc(size, 1);
    char *end = line;
    for (const char *const *argument = arguments; *argument; argument++) {
        if (end != line)
            *end++ = ' ';
        end = append_quoted(end, *argument);
    }
    wchar_t *wide = text_to_wide(line);
    free(line);
    return wide;
}

bool open_pipe(int *read_end, int *write_end)
{
    HANDLE ends[2];
    if (!CreatePipe(&ends[0], &ends[1], NULL, PIPE_SIZE))
        return fail_with_last_error();
    *read_end = descriptor_of(ends[0]);
    *write_end = descriptor_of(ends[1]);
    return true;
}

int open_nameless_file(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"tmr", 0, path))
        return -1;
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return file == INVALID_HANDLE_VALUE ? -1 : descriptor_of(file);
}

/* Sets a variable of this process as `change` says. Returns the change that undoes that, which the
 * caller frees, as it does `change`. */
static wchar_t *change_variable(const wchar_t *change)
{
    size_t length = wcscspn(change, L"=");
    wchar_t *undo = calloc(length + 1 + MAX_VARIABLE_LENGTH, sizeof *undo);
    wmemcpy(undo, change, length);
    bool was_set = GetEnvironmentVariableW(undo, undo + length + 1, MAX_VARIABLE_LENGTH);
    SetEnvironmentVariableW(undo, change[length] ? change + length + 1 : NULL);
    if (was_set)
        undo[length] = L'=';
    return undo;
}

/* Returns a copy of the environment with the changes, for FreeEnvironmentStringsW(). Windows wants
 * it sorted in its own way, so the changes are made to this process, and then undone. */
static wchar_t *changed_environment(const char *const *changes)
{
    if (!*changes)
        return GetEnvironmentStringsW();
    wchar_t *change = text_to_wide(*changes);
    wchar_t *undo = change_variable(change);
    wchar_t *environment = changed_environment(changes + 1);
    free(change_variable(undo));
    free(undo);
    free(change);
    return environment;
}

static HANDLE inheritable(int descriptor)
{
    if (descriptor < 0)
        return NULL;
    SetHandleInformation(handle_of(descriptor), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle_of(descriptor);
}

bool spawn_child(struct child_process *child, const char *const *arguments,
                 const char *const *variables, int input, int output)
{
    wchar_t program[MAX_PATH_SIZE];
    if (!find_program(arguments[0], program))
        return false;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable(input),
                          .hStdOutput = inheritable(output),
                          .hStdError = inheritable(child->errors)};
    wchar_t *line = command_line_of(arguments);
    wchar_t *environment = changed_environment(variables);
    PROCESS_INFORMATION process;
    bool started = CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT,
                                  environment, NULL, &start, &process);
    if (started) {
        CloseHandle(process.hThread);
        child->handle = (intptr_t)process.hProcess;
    } else {
        fail_with_last_error();
    }
    FreeEnvironmentStringsW(environment);
    free(line);
    return started;
}

bool wait_for_child(const struct child_process *child)
{
    HANDLE process = (HANDLE)child->handle;
    DWORD status = MAXDWORD;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status == 0;
}
