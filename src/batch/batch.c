#include "batch/batch.h"

#include "base/pipeline.h"
#include "batch/plan_private.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

struct result {
    bool is_in;
    const char *failure;
};

struct batch {
    struct plan *plan;
    const struct batch_work *work;
    output_test is_left_out; /* It may be NULL. */
    struct mutex lock;       /* It guards all that follows. */
    struct result *results;  /* by output */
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
    progress_note(batch->work->monitor.progress,
                  batch->outputs_done / (double)batch->plan->outputs.count);
    mutex_unlock(&batch->lock);
}

/* Results are taken in order, but no thread waits for that, as it would in a pipeline: the small
 * maps after a huge one go on. */
static void finish_outputs(struct batch *batch)
{
    const struct batch_work *work = batch->work;
    const output_list *outputs = &batch->plan->outputs;
    for (size_t i = batch->finished_count; i < outputs->count && batch->results[i].is_in; i++) {
        const char *failure = batch->results[i].failure;
        /* One fault often fails all the pictures of an input. */
        if (failure && (!batch->last_failure || strcmp(failure, batch->last_failure) != 0)) {
            work->monitor.report_error(failure);
            batch->last_failure = failure;
        }
        work->finish(work->context, &outputs->items[i], failure);
        batch->finished_count++;
    }
}

static void add_result(struct batch *batch, const struct output_job *output, const char *failure)
{
    mutex_lock(&batch->lock);
    batch->results[output->number].is_in = true;
    if (failure)
        batch->results[output->number].failure = arena_string(&batch->failures, failure);
    finish_outputs(batch);
    mutex_unlock(&batch->lock);
}

static bool make_output(struct batch *batch, const struct output_job *output,
                        const struct session *session, struct shared_scene *shared,
                        struct progress progress, struct error *err)
{
    struct scene_request request = session_request(session);
    request.options.time += output->frame * batch->plan->request.frame_duration;
    request.shared = shared;
    if (!focus_request(&request, output->focus))
        return FAIL(err, "%s: the file changed while it was being read", output->input);
    return batch->work->make(batch->work->context, output, &request, progress, err);
}

/* The parts and frames of a picture follow one another. */
static bool starts_picture(const struct output_job *output)
{
    return !output->focus.part.left && !output->focus.part.top && !output->frame;
}

static void take_input(void *context, struct job job)
{
    struct batch *batch = context;
    struct plan *plan = batch->plan;
    struct planned_input *input = &plan->inputs.items[job.index];
    struct error cause;
    bool failed = false;
    struct shared_scene shared = {0};
    for (size_t i = 0; i < input->output_count; i++) {
        const struct output_job *output = &plan->outputs.items[input->first_output + i];
        struct output_progress progress = {batch, 0};
        if (starts_picture(output))
            shared_scene_clear(&shared);
        if (batch->is_left_out && batch->is_left_out(batch->work->context, output)) {
            note_progress(&progress, 1);
            add_result(batch, output, NULL);
            continue;
        }
        if (!output->failure && !input->session) {
            input->session = session_new(&plan->request.session, plan->cache);
            failed = !session_load(input->session, input->file.path, &cause);
        }
        /* After a frame that failed, the later ones are not tried. */
        if (!output->failure && input->session->world && !(failed && output->frame))
            failed = !make_output(batch, output, input->session, &shared,
                                  (struct progress){note_progress, &progress}, &cause);
        note_progress(&progress, 1);
        const char *failure = failed ? cause.message : NULL;
        add_result(batch, output, output->failure ? output->failure : failure);
    }
    shared_scene_clear(&shared);
    session_free(input->session);
    input->session = NULL;
}

bool batch_run_except(struct plan *plan, const struct batch_work *work, output_test is_left_out)
{
    struct batch batch = {
        .plan = plan, .work = work, .is_left_out = is_left_out, .lock = MUTEX_INITIALIZER};
    batch.results = allocate(plan->outputs.count, sizeof *batch.results);
    pipeline_run(&(struct pipeline){plan->inputs.count, plan->request.session.threads, &batch,
                                    take_input, NULL});
    bool succeeded = !batch.last_failure;
    arena_free(&batch.failures);
    free(batch.results);
    return succeeded;
}

bool batch_run(struct plan *plan, const struct batch_work *work)
{
    return batch_run_except(plan, work, NULL);
}
