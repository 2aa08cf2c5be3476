/* deadline.h: bounds a call into a library that offers no way to interrupt it. */
#pragma once

#include <stdbool.h>

/* Runs `work` on a thread of its own, and waits for it. Returns false if that takes more than
 * `seconds`. The work then goes on at the lowest priority until the process ends, so the caller
 * must never touch or free anything that it uses. Only builds that load libraries have this. */
#ifdef TMRENDER_LOADS_NO_LIBRARIES
#define run_with_deadline(work, context, seconds) ((work)(context), true)
#else
bool run_with_deadline(void *(*work)(void *context), void *context, int seconds);
#endif
