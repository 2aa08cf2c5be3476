#include "batch/render_plan.h"

#include "animation/animation.h"
#include "animation/frame_series.h"
#include "batch/freshness/depfile.h"

#include <stdlib.h>

struct renderer {
    const struct plan *plan;
    const struct render_settings *settings;
    struct frame_series *series; /* Each picture has one, if it has several frames. */
    struct depfile *depfile;     /* It may be NULL. */
    struct reuse *reuse;
    bool has_any_image;
};

static bool write_output(const struct renderer *renderer, const struct output_job *output,
                         const struct scene_request *request, const struct encode_options *encoding,
                         struct error *err)
{
    const struct plan *plan = renderer->plan;
    if (renderer->settings->animates)
        return write_animation(request, encoding, renderer->settings->loop_duration, output->path,
                               err);
    if (!renderer->series) {
        bool more_follow =
            output->number + 1 < plan_outputs(plan)->count && output[1].input == output->input;
        return write_still(request, encoding, output->path, more_follow, err);
    }
    int64_t frame_count = plan_request_of(plan)->frame_count;
    struct frame_series *series = &renderer->series[output->number / (size_t)frame_count];
    bool written = frame_series_write(series, request, encoding, output->path, err);
    if (!written || output->frame + 1 == frame_count)
        frame_series_free(series);
    return written;
}

/* The depfile learns of a picture's fonts only from its scene. */
static bool find_fonts(const struct scene_request *request, struct error *err)
{
    struct scene *scene = scene_of_request(request, err);
    if (!scene)
        return false;
    scene_free(scene);
    return true;
}

/* A depfile needs each input loaded, so with one it is render_output() that keeps an image. */
static bool is_left_out(void *context, const struct output_job *output)
{
    const struct renderer *renderer = context;
    bool is_kept = reuse_keeps(renderer->reuse, output);
    return is_kept && (!renderer->depfile || reuse_outcome(renderer->reuse, output) != OUTPUT_KEPT);
}

static bool render_output(void *context, const struct output_job *output,
                          const struct scene_request *request, struct progress progress,
                          struct error *err)
{
    const struct renderer *renderer = context;
    struct scene_request observed = *request;
    struct path_observer *observer = &observed.options.font_observer;
    if (renderer->depfile)
        *observer = depfile_observe(renderer->depfile, output, request);
    if (reuse_outcome(renderer->reuse, output) == OUTPUT_KEPT)
        return reuse_needed_fonts(renderer->reuse, output) ? find_fonts(&observed, err) : true;
    *observer = reuse_observe(renderer->reuse, output, *observer);

    struct encode_options encoding = *plan_encoding(renderer->plan);
    encoding.progress = progress;
    if (renderer->settings->reuse.is_incremental)
        encoding.fingerprint = BLANK_SEAL;
    if (!write_output(renderer, output, &observed, &encoding, err))
        return false;
    return reuse_note_made(renderer->reuse, output, err);
}

static void note_output(void *context, const struct output_job *output, const char *failure)
{
    struct renderer *renderer = context;
    struct tally *tally = renderer->settings->tally;
    if (failure)
        reuse_note_failed(renderer->reuse, output);
    enum reuse_outcome outcome = reuse_outcome(renderer->reuse, output);
    renderer->has_any_image |= outcome != OUTPUT_FAILED;
    if (outcome == OUTPUT_KEPT)
        tally_kept(tally, 1);
    else if (outcome == OUTPUT_MADE)
        tally_written(tally, file_size(&disk_files, output->path));
}

static bool run_batch(struct renderer *renderer, struct plan *plan)
{
    size_t frame_count = (size_t)plan_request_of(plan)->frame_count;
    size_t series_count = frame_count > 1 ? plan_outputs(plan)->count / frame_count : 0;
    if (series_count)
        renderer->series = allocate(series_count, sizeof *renderer->series);
    struct batch_work work = {renderer, render_output, note_output, renderer->settings->monitor};
    bool succeeded = batch_run_except(plan, &work, is_left_out);
    /* A series whose last frame was kept has not been freed. */
    for (size_t i = 0; i < series_count; i++)
        frame_series_free(&renderer->series[i]);
    free(renderer->series);
    return succeeded;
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
    renderer.reuse = reuse_start(plan, &settings->reuse, (struct folder_outputs){0});
    *all_written = run_batch(&renderer, plan);
    bool done = reuse_end(renderer.reuse, err);
    if (done && renderer.depfile && (*all_written || renderer.has_any_image))
        done = depfile_write(renderer.depfile, err);
    depfile_free(renderer.depfile);
    return done;
}
