#include "platform/linking/deadline.h"

#include "platform/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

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
