#include "animation/animation.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "base/text.h"
#include "batch/freshness/depfile.h"
#include "cli/command.h"
#include "cli/freshness.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/json_writer.h"

#include <string.h>

struct renderer {
    struct arena arena;
    const struct options *options;
    struct plan *plan;
    struct frame_series *series; /* Each picture has one, if it has several frames. */
    struct depfile *depfile;     /* It may be NULL. */
    struct reuse *reuse;
    struct tally tally;
    /* With --json, each output has one. */
    struct result {
        struct position size;
        bool is_written;
        const char *failure;
    } * results;
};

static bool write_output(const struct renderer *renderer, const struct output_job *output,
                         const struct scene_request *request, const struct encode_options *encoding,
                         struct error *err)
{
    const struct options *options = renderer->options;
    if (options->animates)
        return write_animation(request, encoding, options->loop_duration, output->path, err);
    if (!renderer->series) {
        bool more_follow =
            output->number + 1 < renderer->plan->outputs.count && output[1].input == output->input;
        return write_still(request, encoding, output->path, more_follow, err);
    }
    struct frame_series *series = &renderer->series[output->number / (size_t)options->frame_count];
    bool written = frame_series_write(series, request, encoding, output->path, err);
    if (!written || output->frame + 1 == options->frame_count)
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

static bool measure(const struct scene_request *request, struct position *size, struct error *err)
{
    struct arena scratch = {0};
    const struct view *view = view_of_request(&scratch, request, err);
    if (view)
        *size = view->size;
    arena_free(&scratch);
    return view != NULL;
}

/* A depfile and JSON need each input loaded, so then it is render_output() that keeps an image. */
static bool is_left_out(void *context, const struct output_job *output)
{
    const struct renderer *renderer = context;
    if (!reuse_keeps(renderer->reuse, output))
        return false;
    bool needs_input = renderer->depfile || renderer->results;
    return !needs_input || reuse_outcome(renderer->reuse, output) != OUTPUT_KEPT;
}

static bool render_output(void *context, const struct output_job *output,
                          const struct scene_request *request, struct progress progress,
                          struct error *err)
{
    const struct renderer *renderer = context;
    if (renderer->results && !measure(request, &renderer->results[output->number].size, err))
        return false;
    struct scene_request observed = *request;
    struct path_observer *observer = &observed.options.font_observer;
    if (renderer->depfile)
        *observer = depfile_observe(renderer->depfile, output, request);
    if (reuse_outcome(renderer->reuse, output) == OUTPUT_KEPT) {
        bool needs_fonts = renderer->depfile && reuse_needed_fonts(renderer->reuse, output);
        return needs_fonts ? find_fonts(&observed, err) : true;
    }
    *observer = reuse_observe(renderer->reuse, output, *observer);

    struct encode_options encoding = renderer->plan->request.encoding;
    encoding.progress = progress;
    if (renderer->options->is_incremental)
        encoding.fingerprint = BLANK_SEAL;
    if (!write_output(renderer, output, &observed, &encoding, err))
        return false;
    return reuse_note_made(renderer->reuse, output, err);
}

static void note_output(void *context, const struct output_job *output, const char *failure)
{
    struct renderer *renderer = context;
    if (failure)
        reuse_note_failed(renderer->reuse, output);
    enum reuse_outcome outcome = reuse_outcome(renderer->reuse, output);
    if (outcome == OUTPUT_KEPT)
        tally_kept(&renderer->tally, 1);
    else if (outcome == OUTPUT_MADE)
        tally_written(&renderer->tally, file_size(&disk_files, output->path));
    if (!renderer->results)
        return;
    struct result *result = &renderer->results[output->number];
    result->is_written = outcome == OUTPUT_MADE;
    result->failure = failure ? arena_string(&renderer->arena, failure) : NULL;
}

static void print_json(const output_list *outputs, const struct result *results)
{
    report_clear_bar();
    struct json_writer *json = json_writer_new(&standard_output, false);
    json_begin_array(json, "outputs");
    for (size_t i = 0; i < outputs->count; i++) {
        if (results[i].failure)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "input", outputs->items[i].input);
        json_string(json, "output", outputs->items[i].path);
        json_integer(json, "width", results[i].size.x);
        json_integer(json, "height", results[i].size.y);
        json_bool(json, "written", results[i].is_written);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "errors");
    for (size_t i = 0; i < outputs->count; i++) {
        /* One fault often fails all the pictures of an input. */
        bool is_repeat = i && outputs->items[i].input == outputs->items[i - 1].input &&
                         !texts_differ(results[i].failure, results[i - 1].failure);
        if (!results[i].failure || is_repeat)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "input", outputs->items[i].input);
        json_string(json, "message", results[i].failure);
        json_end_object(json);
    }
    json_end_array(json);
    json_writer_finish(json);
}

static enum outcome render_plan(struct renderer *renderer, struct error *err)
{
    const struct options *options = renderer->options;
    struct plan *plan = renderer->plan;
    if (options->depfile) {
        renderer->depfile = depfile_new(&renderer->arena, plan, options->depfile, err);
        if (!renderer->depfile)
            return OUTCOME_ERROR;
    }
    size_t count = plan->outputs.count;
    size_t series_count = options->frame_count > 1 ? count / (size_t)options->frame_count : 0;
    if (series_count)
        renderer->series = arena_allocate(&renderer->arena, series_count, sizeof *renderer->series);
    if (options->json)
        renderer->results = arena_allocate(&renderer->arena, count, sizeof *renderer->results);
    struct reuse_options reuse = freshness_reuse_options(options);
    renderer->reuse = reuse_start(plan, &reuse, (struct folder_outputs){0});
    struct batch_work work = {
        renderer, render_output, note_output, {report_error, progress_bar}, is_left_out};
    bool all_written = batch_run(plan, &work);
    /* A series whose last frame was kept has not been freed. */
    for (size_t i = 0; i < series_count; i++)
        frame_series_free(&renderer->series[i]);
    if (options->json)
        print_json(&plan->outputs, renderer->results);
    if (plan_has_many_inputs(plan) || count > 1 || options->watches)
        freshness_report(options, &renderer->tally);
    if (!reuse_end(renderer->reuse, err))
        return OUTCOME_ERROR;
    bool has_rules = all_written || renderer->tally.written || renderer->tally.kept;
    if (renderer->depfile && has_rules && !depfile_write(renderer->depfile, err))
        return OUTCOME_ERROR;
    return all_written ? OUTCOME_SUCCESS : OUTCOME_REPORTED_ERRORS;
}

/* Fails if `word` is no file, and looks meant as a command. */
static bool check_first_operand(const char *word, struct error *err)
{
    const char *names[MAX_COMMANDS];
    size_t count = 0;
    for (; commands[count]; count++)
        names[count] = commands[count]->name;
    if (file_exists(&disk_files, word) || strpbrk(word, "./"))
        return true;
    const char *nearest = name_nearest(word, names, count);
    return !nearest || FAIL(err, "there is no file '%s'; for the command, start with 'tmrender %s'",
                            word, nearest);
}

static bool read_operands(const struct options *options, struct plan_request *request,
                          struct error *err)
{
    const char *const *operands = options->operands.items;
    size_t count = options->operands.count;
    if (!count && !options->input_list)
        return FAIL(
            err, "no map was given; try 'tmrender map.tmx -o map.png', or see 'tmrender --help'");
    if (count && !check_first_operand(operands[0], err))
        return false;
    if (options->animates && options->frame_count)
        return FAIL(err, "--animate writes one file and --frames many; choose one of them");
    if (options->loop_duration && !options->animates)
        return FAIL(err, "--duration is the length of an animation, and needs --animate");
    if (options->json && options->watches)
        return FAIL(err, "--json prints its results at the end, and --watch has no end");
    if (options->output)
        return true;
    if (count < 2 || !operands[1][0] || options->input_list)
        return FAIL(err, "no output was given; name the image with -o FILE");
    request->inputs.names.count = 1;
    request->target = operands[1];
    request->is_literal = true;
    return count == 2 ||
           FAIL(err, "'%s' is one file too many: give one map and one image, or use -o DIR/",
                operands[2]);
}

static enum outcome run(const struct options *options, struct error *err)
{
    struct plan_request request = options_plan_request(options);
    if (!read_operands(options, &request, err))
        return OUTCOME_ERROR;
    if (!freshness_check(options, request.target, err))
        return OUTCOME_ERROR;
    const char *const *pipes = NAMES("-", "/dev/stdout");
    bool is_piped = name_find(pipes, request.target) >= 0 ||
                    (options->depfile && name_find(pipes, options->depfile) >= 0);
    if (options->json && is_piped) {
        error_set(err, "--json and an output cannot share standard output");
        return OUTCOME_ERROR;
    }
    struct renderer renderer = {.options = options, .plan = plan_new(&request, err)};
    enum outcome outcome = renderer.plan ? render_plan(&renderer, err) : OUTCOME_ERROR;
    plan_free(renderer.plan);
    arena_free(&renderer.arena);
    return outcome;
}

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o', TEXT("FILE", output, "an image, DIR/, a template, or - for stdout"),
         INCIDENTAL},
        {"json", 0, FLAG(json, "print each image's path and size, and each error"), INCIDENTAL},
        {"depfile", 0, TEXT("FILE", depfile, "write make rules that name each image's sources"),
         INCIDENTAL},
        {"animate", 0, FLAG(animates, "write one looping APNG or GIF")},
        {"duration", 0,
         INTEGER("MS", loop_duration, 1, MAX_TIME, "its length (default: one whole cycle)")},
        {0},
    },
};

const struct command render_command = {
    .name = "render",
    .summary = "Render Tiled maps and worlds as images.",
    .examples = "  tmrender map.tmx -o out.png\n"
                "  tmrender map.tmx --size 256 --hide-shapes -o minimap.png\n"
                "  tmrender maps/ -o previews/\n"
                "  tmrender map.tmx -o 'layers/{name}-{layer}.png'\n"
                "  tmrender map.tmx --animate -o water.gif\n",
    .usage = "  tmrender [render] [OPTIONS] INPUT... -o OUTPUT\n"
             "  tmrender [OPTIONS] MAP IMAGE            (tmxrasterizer's form)\n"
             "\n"
             "An input is a map, a world, a bare grid, a folder, a project, or - for stdin.\n"
             "-o may use {name}, {dir}, {path}, {layer}, {map}, {object}, {frame}, {x}, {y}.\n",
    .groups = {&output_options, &freshness_options, &format_options, &compression_options,
               &series_options, &batch_options, &search_options, PICTURE_GROUPS, &force_options,
               &general_options},
    .first_screen = {"output", "scale", "size", "hide-layer", "show-layer", "hide-shapes",
                     "background", "animate", "incremental", "watch"},
    .run = run,
};
