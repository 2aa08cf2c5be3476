#include "batch/render_plan.h"

#include "animation/animation.h"
#include "animation/frame_series.h"
#include "batch/depfile.h"
#include "batch/plan_private.h"

#include <stdlib.h>

struct renderer {
    const struct plan *plan;
    const struct render_settings *settings;
    struct frame_series *series; /* one for each picture, if they have several frames */
    struct depfile *depfile;     /* or NULL */
    bool wrote_any;
};

static bool render_output(void *context, const struct output_job *output,
                          const struct scene_request *request, struct progress progress,
                          struct error *err)
{
    const struct renderer *renderer = context;
    const struct plan *plan = renderer->plan;
    struct encode_options encoding = plan->request.encoding;
    encoding.progress = progress;
    struct scene_request observed = *request;
    if (renderer->depfile)
        observed.options.font_observer = depfile_observe(renderer->depfile, output, request);
    if (renderer->settings->animates)
        return write_animation(&observed, &encoding, renderer->settings->loop_duration,
                               output->path, err);
    if (!renderer->series) {
        bool more_follow =
            output->number + 1 < plan->outputs.count && output[1].input == output->input;
        return write_still(&observed, &encoding, output->path, more_follow, err);
    }
    int64_t frame_count = plan->request.frame_count;
    struct frame_series *series = &renderer->series[output->number / (size_t)frame_count];
    bool written = frame_series_write(series, &observed, &encoding, output->path, err);
    if (!written || output->frame + 1 == frame_count)
        frame_series_free(series);
    return written;
}

static void note_output(void *context, const struct output_job *output, const char *failure)
{
    (void)output;
    ((struct renderer *)context)->wrote_any |= !failure;
}

bool render_plan(struct plan *plan, const struct render_settings *settings, bool *all_written,
                 struct error *err)
{
    struct renderer renderer = {.plan = plan, .settings = settings};
    if (settings->depfile) {
        renderer.depfile = depfile_new(plan, settings->depfile, err);
        if (!renderer.depfile)
            return false;
    }
    size_t frame_count = (size_t)plan->request.frame_count;
    if (frame_count > 1)
        renderer.series = allocate(plan->outputs.count / frame_count, sizeof *renderer.series);
    *all_written = batch_run(
        plan, &(struct batch_work){&renderer, render_output, note_output, settings->monitor});
    free(renderer.series);
    bool done = true;
    if (renderer.depfile && (*all_written || renderer.wrote_any))
        done = depfile_write(renderer.depfile, err);
    depfile_free(renderer.depfile);
    return done;
}
