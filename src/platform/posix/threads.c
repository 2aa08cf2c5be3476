#include "platform/threads.h"

#include <sched.h>
#include <stdlib.h>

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

struct thread {
    void (*function)(void);
#ifdef __GLIBC__
    cpu_set_t processors; /* Those that the process may use, or none if that is not known. */
#endif
};

#ifdef __GLIBC__
/* Linux may leave a new thread queued behind its creator for longer than a short run lasts. So a
 * thread starts on another processor, and is then free to go anywhere. */
static void start_elsewhere(struct thread *thread, pthread_attr_t *attributes)
{
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof thread->processors, &thread->processors))
        return;
    cpu_set_t others = thread->processors;
    CPU_CLR((size_t)own, &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}
#endif

static void *run_thread(void *data)
{
    struct thread thread = *(struct thread *)data;
    free(data);
#ifdef __GLIBC__
    sched_setaffinity(0, sizeof thread.processors, &thread.processors);
#endif
    thread.function();
    return NULL;
}

bool thread_start(void (*function)(void))
{
    struct thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return false;
    thread->function = function;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
#ifdef __GLIBC__
    start_elsewhere(thread, &attributes);
#endif
    pthread_t handle;
    bool started = !pthread_create(&handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    if (!started)
        free(thread);
    return started;
}
