#include "batch/batch.h"

#include "base/pipeline.h"
#include "batch/scan.h"
#include "cli/messages.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

struct batch {
    struct plan *plan;
    const struct batch_work *work;
    struct mutex lock; /* guards all that follows */
    struct result {
        bool is_in;
        const char *failure;
    } * results; /* by shot */
    struct arena failures;
    size_t finished_count;
    const char *last_failure;
    double outputs_done;
};

struct output_progress {
    struct batch *batch;
    double fraction;
};

static void note_progress(void *context, double fraction)
{
    struct output_progress *output = context;
    struct batch *batch = output->batch;
    mutex_lock(&batch->lock);
    batch->outputs_done += fraction - output->fraction;
    output->fraction = fraction;
    progress_note(progress_bar, batch->outputs_done / (double)batch->plan->outputs.count);
    mutex_unlock(&batch->lock);
}

/* Results are taken in order, but no thread waits for that, as it would in a pipeline: the small
 * maps after a huge one go on. */
static void hand_in(struct batch *batch, const struct output_job *output, const char *failure)
{
    const struct plan *plan = batch->plan;
    mutex_lock(&batch->lock);
    batch->results[output->number] =
        (struct result){true, failure ? arena_string(&batch->failures, failure) : NULL};
    for (size_t i; (i = batch->finished_count) < plan->outputs.count && batch->results[i].is_in;
         batch->finished_count++) {
        failure = batch->results[i].failure;
        /* One fault often fails all the pictures of an input. */
        if (failure && !(batch->last_failure && !strcmp(failure, batch->last_failure)))
            report_error(batch->last_failure = failure);
        if (batch->work->finish)
            batch->work->finish(batch->work->context, &plan->outputs.items[i], failure);
    }
    mutex_unlock(&batch->lock);
}

static bool make_output(struct batch *batch, const struct output_job *output,
                        struct session *session, struct progress progress, struct error *err)
{
    const struct options *options = batch->plan->options;
    const struct world *whole = session->world;
    struct world part = *whole;
    if (output->member >= 0 && (size_t)output->member < whole->map_count)
        part = world_member(whole, (size_t)output->member);
    session->options = options->scene;
    session->options.time += output->frame * options->frame_duration;
    if (output->layer >= 0)
        session->options.selection.only_layer = world_layer_at(&part, output->layer);
    if ((output->member >= 0 && !part.is_part) ||
        (output->layer >= 0 && !session->options.selection.only_layer))
        return FAIL(err, "%s: the file changed while it was being read", output->input);
    session->world = &part;
    bool made = batch->work->make(batch->work->context, output, session, progress, err);
    session->world = whole;
    return made;
}

static void take_input(void *context, struct job job)
{
    struct batch *batch = context;
    struct plan *plan = batch->plan;
    struct planned_input *input = &plan->inputs[job.index];
    struct error cause;
    bool failed = false;
    for (size_t i = 0; i < input->output_count; i++) {
        const struct output_job *output = &plan->outputs.items[input->first_output + i];
        struct output_progress progress = {batch, 0};
        if (!output->failure && !input->session) {
            input->session = options_new_session(plan->options, plan->cache);
            failed = !session_load(input->session, input->path, &cause);
        }
        /* After a frame that failed, the later ones are not tried. */
        if (!output->failure && input->session->world && !(failed && output->frame))
            failed = !make_output(batch, output, input->session,
                                  (struct progress){note_progress, &progress}, &cause);
        note_progress(&progress, 1);
        hand_in(batch, output, output->failure ? output->failure : failed ? cause.message : NULL);
    }
    session_free(input->session);
    input->session = NULL;
}

bool batch_run(struct plan *plan, const struct batch_work *work)
{
    struct batch batch = {.plan = plan, .work = work, .lock = MUTEX_INITIALIZER};
    batch.results = allocate(plan->outputs.count, sizeof *batch.results);
    pipeline_run(&(struct pipeline){plan->input_count, plan->options->encoding.threads, &batch,
                                    take_input, NULL});
    bool succeeded = !batch.last_failure;
    arena_free(&batch.failures);
    free(batch.results);
    return succeeded;
}
