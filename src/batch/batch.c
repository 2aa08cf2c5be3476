#include "batch/batch.h"

#include "base/pipeline.h"
#include "batch/planned_input.h"
#include "platform/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct result {
    bool is_known;
    const char *failure;
};

struct batch {
    struct plan *plan;
    const struct batch_work *work;
    struct planned_input **order;
    struct mutex lock;      /* It guards all that follows. */
    struct result *results; /* There is one for each output. */
    struct arena arena;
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
    for (size_t i = batch->finished_count; i < outputs->count && batch->results[i].is_known; i++) {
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
    batch->results[output->number].is_known = true;
    if (failure)
        batch->results[output->number].failure = arena_string(&batch->arena, failure);
    finish_outputs(batch);
    mutex_unlock(&batch->lock);
}

/* The work on one input. */
struct input_run {
    struct batch *batch;
    struct planned_input *input;
    struct mutex lock; /* It guards the loading of the input's session. */
    struct error load_failure;
    ptrdiff_t reserved_bytes; /* The plan's cache has made this much room for drawing it. */
    /* These are of the picture at hand. Its parts follow one another, each with its frames. */
    const struct output_job *outputs;
    struct scene_cache *scenes; /* It is of the member that the picture shows. */
};

static size_t frames_in_part(const struct plan *plan)
{
    return (size_t)max64(plan->request.frame_count, 1);
}

/* Drawing takes about a byte for each pixel of the map, until it goes in bands. A picture that
 * large takes so long that decoding its art again costs little. A thumbnail takes far less. */
static ptrdiff_t drawing_bytes(const struct session *session)
{
    const struct world *world = session->world;
    struct position box = session->options.shrink_box;
    double most_bytes = 14 * 1024 * 1024;
    if (box.x)
        most_bytes = fmin(most_bytes, 16 * (double)box.x * (double)box.y);
    double pixels = 0;
    for (size_t i = 0; world && i < world->map_count; i++) {
        const struct grid *grid = &world->maps[i].map->grid;
        pixels +=
            (double)(grid->columns * grid->tile_width) * (double)(grid->rows * grid->tile_height);
    }
    return (ptrdiff_t)fmin(pixels, most_bytes);
}

/* The input is loaded when the first output needs it. Returns NULL on failure. */
static const struct session *loaded_session(struct input_run *run, struct error *err)
{
    struct planned_input *input = run->input;
    const struct plan *plan = run->batch->plan;
    mutex_lock(&run->lock);
    if (!input->session) {
        input->session = session_new(&plan->request.session, plan->cache);
        session_load(input->session, input->file.path, &run->load_failure);
        run->reserved_bytes = drawing_bytes(input->session);
        shared_cache_reserve(plan->cache, run->reserved_bytes);
    }
    mutex_unlock(&run->lock);
    if (input->session->world)
        return input->session;
    *err = run->load_failure;
    return NULL;
}

static bool make_output(struct input_run *run, const struct output_job *output,
                        struct progress progress, struct error *err)
{
    const struct batch *batch = run->batch;
    const struct session *session = loaded_session(run, err);
    if (!session)
        return false;
    struct scene_request request = session_request(session);
    request.options.time += output->frame * batch->plan->request.frame_duration;
    request.cache = run->scenes;
    if (!focus_request(&request, output->focus))
        return FAIL(err, "%s: the file changed while it was being read", output->input);
    return batch->work->make(batch->work->context, output, &request, progress, err);
}

static void run_part(void *context, struct job job)
{
    struct input_run *run = context;
    struct batch *batch = run->batch;
    const struct batch_work *work = batch->work;
    size_t frame_count = frames_in_part(batch->plan);
    struct error cause;
    /* After a frame that failed, the later ones are not tried. */
    const char *failure = NULL;
    for (size_t i = 0; i < frame_count; i++) {
        const struct output_job *output = &run->outputs[job.index * frame_count + i];
        struct output_progress progress = {batch, 0};
        bool is_left_out = work->is_left_out && work->is_left_out(work->context, output);
        if (output->failure)
            failure = output->failure;
        if (!is_left_out && !failure) {
            bool made =
                make_output(run, output, (struct progress){note_progress, &progress}, &cause);
            failure = made ? NULL : cause.message;
        }
        note_progress(&progress, 1);
        add_result(batch, output, is_left_out ? NULL : failure);
    }
}

/* How many parts the picture that starts at `first` has. It is one unless the picture is split. */
static size_t count_parts(const struct plan *plan, size_t first, size_t end)
{
    size_t count = 1, step = frames_in_part(plan);
    for (size_t i = first + step; i < end; i += step) {
        struct rect part = plan->outputs.items[i].focus.part;
        if (!part.left && !part.top)
            break;
        count++;
    }
    return count;
}

/* Only the pictures of objects on one map can share scenes. */
static bool can_keep_scenes(const struct input_run *run, struct focus next)
{
    return run->scenes && next.object >= 0 && next.member == run->outputs->focus.member &&
           !scene_cache_is_full(run->scenes);
}

static void run_input(void *context, struct job job)
{
    struct batch *batch = context;
    const struct plan *plan = batch->plan;
    struct planned_input *input = batch->order[job.index];
    struct input_run run = {.batch = batch, .input = input, .lock = MUTEX_INITIALIZER};
    size_t end = input->first_output + input->output_count;
    for (size_t first = input->first_output; first < end;) {
        size_t part_count = count_parts(plan, first, end);
        const struct output_job *outputs = &plan->outputs.items[first];
        if (!can_keep_scenes(&run, outputs->focus)) {
            scene_cache_free(run.scenes);
            run.scenes = scene_cache_new();
        }
        run.outputs = outputs;
        pipeline_run(
            &(struct pipeline){part_count, plan->request.session.threads, &run, run_part, NULL});
        first += part_count * frames_in_part(plan);
    }
    scene_cache_free(run.scenes);
    shared_cache_reserve(plan->cache, -run.reserved_bytes);
    session_free(input->session);
    input->session = NULL;
}

/* Maps that share art are drawn one after another, so that a small cache serves. */
static int compare_by_art(const void *left, const void *right)
{
    const struct planned_input *a = *(struct planned_input *const *)left;
    const struct planned_input *b = *(struct planned_input *const *)right;
    return a->art_order != b->art_order ? COMPARE(a->art_order, b->art_order) : COMPARE(a, b);
}

bool batch_run(struct plan *plan, const struct batch_work *work)
{
    struct batch batch = {.plan = plan, .work = work, .lock = MUTEX_INITIALIZER};
    batch.results = arena_allocate(&batch.arena, plan->outputs.count, sizeof *batch.results);
    batch.order = arena_allocate(&batch.arena, plan->inputs.count, sizeof(struct planned_input *));
    for (size_t i = 0; i < plan->inputs.count; i++)
        batch.order[i] = &plan->inputs.items[i];
    qsort(batch.order, plan->inputs.count, sizeof(struct planned_input *), compare_by_art);
    pipeline_run(&(struct pipeline){plan->inputs.count, plan->request.session.threads, &batch,
                                    run_input, NULL});
    bool succeeded = !batch.last_failure;
    arena_free(&batch.arena);
    return succeeded;
}
