#include "platform/threads.h"

#include <sched.h>

/* C libraries differ in their default, and the parsers recurse as deep as the stated limits. */
enum { STACK_SIZE = 8 * 1024 * 1024 };

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock(&mutex->handle);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    pthread_cond_wait(&condition->handle, &mutex->handle);
}

void condition_wake_all(struct condition *condition)
{
    pthread_cond_broadcast(&condition->handle);
}

void run_once(struct once *once, void (*function)(void))
{
    pthread_once(&once->handle, function);
}

/* Linux may leave a new thread queued behind its creator for longer than a short run lasts. So the
 * thread is sent to another processor, and is then free to go anywhere. */
static void move_elsewhere(pthread_t thread)
{
#ifdef __GLIBC__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed))
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    pthread_setaffinity_np(thread, sizeof others, &others);
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#endif
    (void)thread;
}

static void *run_thread(void *function)
{
    (__extension__(void (*)(void)) function)();
    return NULL;
}

bool thread_start(void (*function)(void))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    bool started =
        !pthread_create(&thread, &attributes, run_thread, __extension__(void *) function);
    pthread_attr_destroy(&attributes);
    if (started)
        move_elsewhere(thread);
    return started;
}
