#include "platform/processors.h"

#include "platform/windows/win32.h"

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
