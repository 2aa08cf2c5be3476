/* threads.h: threads, and the means to keep them out of each other's way. */
#pragma once

#include "thread_types.h"

#include <stdbool.h>

/* A struct mutex, condition or once starts as MUTEX_INITIALIZER, CONDITION_INITIALIZER or
 * ONCE_INITIALIZER, and needs no releasing. */

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Unlocks `mutex` while it waits. It may return early, so the caller tests in a loop. */
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wake_all(struct condition *condition);

/* Calls `function` unless some thread has done so, and returns only once that call is over. */
void run_once(struct once *once, void (*function)(void));

/* Starts a thread that lasts as long as the process. Returns false if none can be had. */
bool thread_start(void (*function)(void));
