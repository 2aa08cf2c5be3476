/* batch.h: carries out a plan. Inputs are shared among the threads, each loaded once for all its
 * shots, and threads with no input of their own help the others. */
#pragma once

#include "batch/plan.h"

struct batch_work {
    void *context;
    /* On any thread. The session's world and options are those of the shot, ready for
     * session_scene(). `progress` takes the fraction of the shot that is done. */
    bool (*make)(void *context, const struct output_job *output, struct session *session,
                 struct progress progress, struct error *err);
    /* Optional. For every shot, in order and one at a time. `failure` is NULL after success, and
     * has otherwise been reported. */
    void (*finish)(void *context, const struct output_job *output, const char *failure);
};

/* Goes on past a failure, and returns whether there was none. */
bool batch_run(struct plan *plan, const struct batch_work *work);
