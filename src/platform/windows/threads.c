#include "platform/threads.h"

#include "platform/windows/win32.h"

#include <process.h>

void mutex_lock(struct mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void condition_wake_all(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void run_once(struct once *once, void (*function)(void))
{
    BOOL is_first = FALSE;
    InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL);
    if (!is_first)
        return;
    function();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

static void run_thread(void *function)
{
    (__extension__(void (*)(void)) function)();
}

/* A thread's stack has the size that the program was linked with. */
bool thread_start(void (*function)(void))
{
    return _beginthread(run_thread, 0, __extension__(void *) function) != (uintptr_t)-1;
}
