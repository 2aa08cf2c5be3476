/* threads.h: threads, and the means to keep them out of each other's way. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* A mutex or condition starts as its initialiser gives it, and needs no releasing. */
struct mutex {
    pthread_mutex_t handle;
};

struct condition {
    pthread_cond_t handle;
};

struct once {
    pthread_once_t handle;
};

/* clang-format off */
#define MUTEX_INITIALIZER {PTHREAD_MUTEX_INITIALIZER}
#define CONDITION_INITIALIZER {PTHREAD_COND_INITIALIZER}
#define ONCE_INITIALIZER {PTHREAD_ONCE_INIT}
/* clang-format on */

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Unlocks `mutex` while it waits. It may return early, so the caller tests in a loop. */
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wake_all(struct condition *condition);

/* Calls `function` unless some thread has done so, and returns only once that call is over. */
void run_once(struct once *once, void (*function)(void));

/* Starts a thread that lasts as long as the process. Returns false if none can be had. */
bool thread_start(void (*function)(void));
