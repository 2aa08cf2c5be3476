#include "platform/process.h"

#include "platform/temporary_file.h"
#include "platform/windows/win32.h"

#include <stdlib.h>

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide_argv);

/* The program starts here, because only these arguments can hold every name. */
int wmain(int argc, wchar_t **wide_argv)
{
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    for (int i = 0; i < argc; i++)
        argv[i] = text_from_wide(wide_argv[i]);
    return main(argc, argv);
}

/* Windows calls this on a new thread for Ctrl-C or a closed console, and then ends the process. */
static BOOL WINAPI clean_up(DWORD event)
{
    (void)event;
    temporary_files_abandon();
    return FALSE;
}

void process_prepare(void)
{
    /* A drive with no disk in it is then an error, and not a dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    SetConsoleCtrlHandler(clean_up, TRUE);
}

_Noreturn void process_exit_at_once(int status)
{
    temporary_files_abandon();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}

double process_clock(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

int available_processors(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    /* A process that spans several groups of 64 processors has no mask. */
    if (!allowed)
        return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return __builtin_popcountll(allowed);
}
