#include "platform/child_process.h"

#include "platform/descriptor.h"
#include "platform/threads.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { STREAM_COUNT = 3, PIPE_SIZE = 64 * 1024, MAX_VARIABLE_LENGTH = 32768 };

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

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        descriptor_close(*descriptor);
    *descriptor = -1;
}

static bool open_pipe(int *read_end, int *write_end)
{
    HANDLE ends[2];
    if (!CreatePipe(&ends[0], &ends[1], NULL, PIPE_SIZE))
        return fail_with_last_error();
    *read_end = descriptor_of(ends[0]);
    *write_end = descriptor_of(ends[1]);
    return true;
}

static bool open_streams(struct child_process *child, int streams[STREAM_COUNT], bool keeps_errors)
{
    if (!open_pipe(&streams[STANDARD_INPUT], &child->input))
        return false;
    if (!open_pipe(&child->output, &streams[STANDARD_OUTPUT]))
        return false;
    if (keeps_errors)
        return open_pipe(&child->errors, &streams[STANDARD_ERROR]);
    streams[STANDARD_ERROR] = descriptor_open_to_append("NUL");
    return streams[STANDARD_ERROR] >= 0;
}

static bool spawn(struct child_process *child, const char *const *arguments,
                  const int streams[STREAM_COUNT])
{
    wchar_t program[MAX_PATH_SIZE];
    if (!find_program(arguments[0], program))
        return false;
    for (int number = 0; number < STREAM_COUNT; number++)
        SetHandleInformation(handle_of(streams[number]), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = handle_of(streams[STANDARD_INPUT]),
                          .hStdOutput = handle_of(streams[STANDARD_OUTPUT]),
                          .hStdError = handle_of(streams[STANDARD_ERROR])};
    wchar_t *line = command_line_of(arguments);
    PROCESS_INFORMATION process;
    bool started = CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &process);
    if (started) {
        CloseHandle(process.hThread);
        child->handle = (intptr_t)process.hProcess;
    } else {
        fail_with_last_error();
    }
    free(line);
    return started;
}

static void close_pipes(struct child_process *child)
{
    close_if_open(&child->input);
    close_if_open(&child->output);
    close_if_open(&child->errors);
}

bool child_process_start(struct child_process *child, const char *const *arguments,
                         bool keeps_errors)
{
    /* Without the lock, one child could inherit a pipe of another's, which would then never end. */
    static struct mutex lock = MUTEX_INITIALIZER;
    mutex_lock(&lock);
    int streams[STREAM_COUNT] = {-1, -1, -1};
    *child = (struct child_process){-1, -1, -1, 0};
    bool started = open_streams(child, streams, keeps_errors);
    if (started)
        started = spawn(child, arguments, streams);
    int cause = errno;
    for (int number = 0; number < STREAM_COUNT; number++)
        close_if_open(&streams[number]);
    if (!started)
        close_pipes(child);
    mutex_unlock(&lock);
    errno = cause;
    return started;
}

void child_process_close_input(struct child_process *child)
{
    close_if_open(&child->input);
}

int child_process_finish(struct child_process *child)
{
    close_pipes(child);
    HANDLE process = (HANDLE)child->handle;
    DWORD status = MAXDWORD;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    /* A crash or Ctrl-C gives a status with the top bit set. */
    return status > INT_MAX ? -1 : (int)status;
}
