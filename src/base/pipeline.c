/* One pool of threads serves every pipeline. A thread stays with a pipeline while it has a job to
 * start, and then looks for another. */
#include "base/pipeline.h"

#include "base/integers.h"
#include "platform/threads.h"

struct run {
    const struct pipeline *pipeline;
    const struct run *parent; /* One of its jobs started this run. */
    struct run *next;
    int max_workers;
    unsigned workers; /* Each one that is in use has a bit. */
    size_t slot_count, started, consumed;
    bool ready[MAX_SLOTS];
    bool consuming, stopped;
};

static struct {
    struct mutex lock; /* It guards all that follows, and the runs. */
    struct condition changed;
    struct run *runs; /* The oldest is first. */
    int helper_count;
} pool = {.lock = MUTEX_INITIALIZER, .changed = CONDITION_INITIALIZER};

static _Thread_local const struct run *served_run;

static bool is_spent(const struct run *run)
{
    return run->stopped || run->started == run->pipeline->job_count;
}

static bool can_start_job(const struct run *run)
{
    return !is_spent(run) &&
           (!run->pipeline->consume || run->started - run->consumed < run->slot_count);
}

/* Whoever finds the next result ready consumes it, so no thread waits for its own turn. */
static void consume_ready_jobs(struct run *run, int worker)
{
    if (run->consuming)
        return;
    run->consuming = true;
    while (!run->stopped && run->ready[run->consumed % run->slot_count]) {
        struct job job = {run->consumed, worker, (int)(run->consumed % run->slot_count)};
        mutex_unlock(&pool.lock);
        bool go_on = run->pipeline->consume(run->pipeline->context, job);
        mutex_lock(&pool.lock);
        run->stopped = !go_on;
        run->ready[job.slot] = false;
        bool was_full = run->started - run->consumed == run->slot_count;
        run->consumed++;
        if (was_full)
            condition_wake_all(&pool.changed);
    }
    run->consuming = false;
}

static void serve(struct run *run)
{
    const struct pipeline *pipeline = run->pipeline;
    const struct run *outer = served_run;
    int worker = __builtin_ctz(~run->workers);
    run->workers |= 1U << worker;
    served_run = run;
    while (can_start_job(run)) {
        struct job job = {run->started, worker, (int)(run->started % run->slot_count)};
        run->started++;
        mutex_unlock(&pool.lock);
        pipeline->produce(pipeline->context, job);
        mutex_lock(&pool.lock);
        if (pipeline->consume) {
            run->ready[job.slot] = true;
            consume_ready_jobs(run, worker);
        }
    }
    served_run = outer;
    run->workers &= ~(1U << worker);
    if (!run->workers)
        condition_wake_all(&pool.changed);
}

static bool wants_worker(const struct run *run)
{
    return can_start_job(run) && __builtin_popcount(run->workers) < run->max_workers;
}

static bool is_part_of(const struct run *run, const struct run *whole)
{
    while (run && run != whole)
        run = run->parent;
    return run == whole;
}

/* Serves a run that is part of `whole`, which may be NULL for any, or else waits for a change.
 * A thread that waits for its own run takes nothing else, which could keep it far longer. */
static void serve_or_wait(const struct run *whole)
{
    struct run *run = pool.runs;
    while (run && !(wants_worker(run) && is_part_of(run, whole)))
        run = run->next;
    if (run)
        serve(run);
    else
        condition_wait(&pool.changed, &pool.lock);
}

static _Noreturn void help(void)
{
    mutex_lock(&pool.lock);
    for (;;)
        serve_or_wait(NULL);
}

static struct run **link_to(const struct run *run)
{
    struct run **link = &pool.runs;
    while (*link != run)
        link = &(*link)->next;
    return link;
}

/* `spare_slots` is how many results may wait while every worker goes on. */
static bool run_pipeline(const struct pipeline *pipeline, int spare_slots)
{
    int workers =
        (int)clamp64(min64(pipeline->threads, (int64_t)pipeline->job_count), 1, MAX_WORKERS);
    struct run run = {
        .pipeline = pipeline,
        .parent = served_run,
        .max_workers = workers,
        .slot_count = workers > 1 ? (size_t)min64(workers + spare_slots, MAX_SLOTS) : 1,
    };
    mutex_lock(&pool.lock);
    *link_to(NULL) = &run;
    /* A thread that cannot be had only makes the work slower. */
    for (; pool.helper_count < workers - 1; pool.helper_count++)
        if (!thread_start(help))
            break;
    if (workers > 1)
        condition_wake_all(&pool.changed);
    while (run.workers || !is_spent(&run))
        serve_or_wait(&run);
    *link_to(&run) = run.next;
    mutex_unlock(&pool.lock);
    return !run.stopped;
}

bool pipeline_run(const struct pipeline *pipeline)
{
    return run_pipeline(pipeline, MAX_SLOTS - MAX_WORKERS);
}

bool pipeline_run_far_ahead(const struct pipeline *pipeline)
{
    return run_pipeline(pipeline, MAX_SLOTS);
}
