/* batch.h: carries out a plan. Inputs are shared among the threads, each loaded once for all its
 * outputs, and threads with no input of their own help the others. */
#pragma once

#include "batch/plan.h"

/* Where a batch tells how it is going. Each is called on any thread, one call at a time. */
struct batch_monitor {
    void (*report_error)(const char *message);
    struct progress progress;
};

struct batch_work {
    void *context;
    /* Makes one output, on any thread. `progress` takes the fraction of it that is done. */
    bool (*make)(void *context, const struct output_job *output,
                 const struct scene_request *request, struct progress progress, struct error *err);
    /* Called for every output, in order and one at a time. `failure` is NULL after success, and has
     * otherwise been reported. */
    void (*finish)(void *context, const struct output_job *output, const char *failure);
    struct batch_monitor monitor;
    /* An output that passes this test, which may be NULL, is not made and loads no input. It counts
     * as a success even if the plan has failed it. Any thread may call it. */
    bool (*is_left_out)(void *context, const struct output_job *output);
};

/* Goes on past a failure, and returns whether there was none. Another run of the same plan reads
 * the inputs again. */
bool batch_run(struct plan *plan, const struct batch_work *work);
