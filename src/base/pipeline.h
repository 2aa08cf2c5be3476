/* pipeline.h: runs numbered jobs on several threads and takes their results in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each worker holds buffers of its own, so their number is part of the bound on memory. */
enum { MAX_WORKERS = 16, MAX_SLOTS = MAX_WORKERS + 2 };

struct job {
    size_t index;
    int worker; /* It is below MAX_WORKERS, and no other job is being produced with it. */
    int slot;   /* It is below MAX_SLOTS, and is this job's until it has been consumed. */
};

struct pipeline {
    size_t job_count;
    int threads; /* At most this many work on it, the caller's included. */
    void *context;
    void (*produce)(void *context, struct job job);
    /* This may be NULL. It is called for one job at a time, in order, on any of the threads.
     * Returning false stops the pipeline. */
    bool (*consume)(void *context, struct job job);
};

/* A job may run a pipeline of its own, which gets the threads that have nothing else to do.
 * Returns false if `consume` stopped it. */
bool pipeline_run(const struct pipeline *pipeline);
/* The same for jobs that are short and uneven, and whose results take little memory. All the slots
 * are used, so a slow job seldom puts the other threads to sleep. */
bool pipeline_run_far_ahead(const struct pipeline *pipeline);
