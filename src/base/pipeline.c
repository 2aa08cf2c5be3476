#include "base/pipeline.h"

#include "base/geometry.h"

#include <pthread.h>
#include <sched.h>

struct run {
    const struct pipeline *pipeline;
    size_t slot_count;
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t slot_freed;
    size_t started, consumed;
    bool ready[MOST_SLOTS];
    bool consuming, stopped;
    int worker_count;
};

/* Whoever finds the next result ready consumes it, so no thread waits for its own turn. */
static void consume_ready_jobs(struct run *run, int worker)
{
    if (run->consuming)
        return;
    run->consuming = true;
    while (!run->stopped && run->ready[run->consumed % run->slot_count]) {
        struct job job = {run->consumed, worker, (int)(run->consumed % run->slot_count)};
        pthread_mutex_unlock(&run->lock);
        bool go_on = run->pipeline->consume(run->pipeline->context, job);
        pthread_mutex_lock(&run->lock);
        run->stopped = !go_on;
        run->ready[job.slot] = false;
        run->consumed++;
        pthread_cond_broadcast(&run->slot_freed);
    }
    run->consuming = false;
}

static void *work(void *argument)
{
    struct run *run = argument;
    const struct pipeline *pipeline = run->pipeline;
    pthread_mutex_lock(&run->lock);
    int worker = run->worker_count++;
    while (!run->stopped && run->started < pipeline->job_count) {
        if (pipeline->consume && run->started - run->consumed == run->slot_count) {
            pthread_cond_wait(&run->slot_freed, &run->lock);
            continue;
        }
        struct job job = {run->started, worker, (int)(run->started % run->slot_count)};
        run->started++;
        pthread_mutex_unlock(&run->lock);
        pipeline->produce(pipeline->context, job);
        pthread_mutex_lock(&run->lock);
        if (pipeline->consume) {
            run->ready[job.slot] = true;
            consume_ready_jobs(run, worker);
        }
    }
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

bool pipeline_run(const struct pipeline *pipeline)
{
    int64_t workers = min64(min64(pipeline->threads, MOST_WORKERS), (int64_t)pipeline->job_count);
    struct run run = {
        .pipeline = pipeline,
        .slot_count = workers > 1 ? (size_t)workers + MOST_SLOTS - MOST_WORKERS : 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
    };
    /* A thread that cannot be had only makes the work slower. */
    pthread_t helpers[MOST_WORKERS];
    int helper_count = 0;
    while (helper_count < workers - 1 && !pthread_create(&helpers[helper_count], NULL, work, &run))
        helper_count++;
    work(&run);
    while (helper_count)
        pthread_join(helpers[--helper_count], NULL);
    return !run.stopped;
}

int available_processors(void)
{
    cpu_set_t processors;
    /* The call fails on machines with more processors than the set can hold. */
    return sched_getaffinity(0, sizeof processors, &processors) ? MOST_WORKERS
                                                                : CPU_COUNT(&processors);
}
