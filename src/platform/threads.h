/* threads.h: threads, and the means to keep them out of each other's way. */
#pragma once

#include <stdbool.h>

/* Each type starts as its initializer, and needs no releasing. */
/* clang-format off */
#ifdef _WIN32
/* An SRWLOCK, a CONDITION_VARIABLE and an INIT_ONCE are each one pointer. Saying so keeps
 * <windows.h> out of the other folders. */
#define THREAD_HANDLE(posix_type) void *
#define THREAD_INITIALIZER(posix_value) {0}
#else
#include <pthread.h>
#define THREAD_HANDLE(posix_type) posix_type
#define THREAD_INITIALIZER(posix_value) {posix_value}
#endif
/* clang-format on */

#define MUTEX_INITIALIZER THREAD_INITIALIZER(PTHREAD_MUTEX_INITIALIZER)
#define CONDITION_INITIALIZER THREAD_INITIALIZER(PTHREAD_COND_INITIALIZER)
#define ONCE_INITIALIZER THREAD_INITIALIZER(PTHREAD_ONCE_INIT)

struct mutex {
    THREAD_HANDLE(pthread_mutex_t) handle;
};

struct condition {
    THREAD_HANDLE(pthread_cond_t) handle;
};

struct once {
    THREAD_HANDLE(pthread_once_t) handle;
};

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Unlocks `mutex` while it waits. It may return early, so the caller tests in a loop. */
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wake_all(struct condition *condition);

/* Calls `function` unless some thread has done so, and returns only once that call is over. */
void run_once(struct once *once, void (*function)(void));

/* Starts a thread that lasts as long as the process. Returns false if none can be had. */
bool thread_start(void (*function)(void));
