#include "platform/shared_library.h"

#include "platform/process.h"

#ifndef TMRENDER_LOADS_NO_LIBRARIES

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool find_symbols(void *library, const struct library_symbol *symbols)
{
    for (; symbols->name; symbols++) {
        void *function = dlsym(library, symbols->name);
        if (!function)
            return false;
        /* Another thread may be calling through a pointer that is already set. */
        if (memcmp(symbols->address, &function, sizeof function) != 0)
            memcpy(symbols->address, &function, sizeof function);
    }
    return true;
}

const char *shared_library_load(const char *soname, const struct library_symbol *symbols)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *library = dlopen(soname, RTLD_LAZY);
    const char *failure = library && find_symbols(library, symbols) ? NULL : dlerror();
    pthread_mutex_unlock(&lock);
    return failure;
}

/* The libraries' destructors would free what abandoned work is still using. */
static void exit_without_destructors(int status, void *unused)
{
    (void)unused;
    process_exit_at_once(status);
}

bool run_with_deadline(void *(*work)(void *context), void *context, int seconds)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, context) != 0) {
        work(context);
        return true;
    }
    /* Each second is waited for separately, so time in which the process is stopped hardly counts.
     */
    for (int waited = 0; waited < seconds; waited++) {
        struct timespec end;
        clock_gettime(CLOCK_REALTIME, &end);
        end.tv_sec++;
        if (pthread_timedjoin_np(thread, NULL, &end) == 0)
            return true;
    }
    pthread_setschedparam(thread, SCHED_IDLE, &(struct sched_param){0});
    pthread_detach(thread);
    on_exit(exit_without_destructors, NULL);
    return false;
}

#endif
