#include "animation/animation.h"
#include "animation/frame_series.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "batch/batch.h"
#include "batch/depfile.h"
#include "cli/command.h"
#include "cli/options/option_groups.h"
#include "files/file_source.h"

#include <stdlib.h>
#include <string.h>

struct renderer {
    const struct plan *plan;
    struct frame_series *series; /* with --frames, one for each picture */
    struct depfile *depfile;     /* or NULL */
    bool wrote_any;
};

static bool render_output(void *context, const struct output_job *output, struct session *session,
                          struct progress progress, struct error *err)
{
    const struct renderer *renderer = context;
    const struct plan *plan = renderer->plan;
    const struct options *options = plan->options;
    struct encode_options encoding = plan->encoding;
    encoding.progress = progress;
    if (renderer->depfile)
        depfile_observe(renderer->depfile, output, session);
    if (options->animates)
        return write_animation(session, &encoding, options->loop_duration, output->path, err);
    if (!renderer->series) {
        bool more_follow =
            output->number + 1 < plan->outputs.count && output[1].input == output->input;
        return session_write(session, &encoding, output->path, more_follow, err);
    }
    struct frame_series *series = &renderer->series[output->number / (size_t)options->frame_count];
    bool written = frame_series_write(series, session, &encoding, output->path, err);
    if (!written || output->frame + 1 == options->frame_count)
        frame_series_free(series);
    return written;
}

static void note_output(void *context, const struct output_job *output, const char *failure)
{
    (void)output;
    ((struct renderer *)context)->wrote_any |= !failure;
}

/* False if `word` is no file, and looks meant as a command. */
static bool check_first_operand(const char *word, struct error *err)
{
    const char *names[MAX_COMMANDS];
    size_t count = 0;
    for (; commands[count]; count++)
        names[count] = commands[count]->name;
    const char *nearest = file_exists(&disk_files, word) ? NULL : name_nearest(word, names, count);
    return !nearest || strpbrk(word, "./") ||
           FAIL(err, "there is no file '%s'; for the command, start with 'tmrender %s'", word,
                nearest);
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
    if (options->output) {
        *request = (struct plan_request){
            .inputs = operands, .input_count = count, .target = options->output};
        return true;
    }
    if (count < 2 || !operands[1][0] || options->input_list)
        return FAIL(err, "no output was given; name the image with -o FILE");
    *request = (struct plan_request){
        .inputs = operands, .input_count = 1, .target = operands[1], .is_literal = true};
    return count == 2 ||
           FAIL(err, "'%s' is one file too many: give one map and one image, or use -o DIR/",
                operands[2]);
}

static enum outcome render_plan(struct plan *plan, struct error *err)
{
    const struct options *options = plan->options;
    struct renderer renderer = {.plan = plan};
    if (options->depfile) {
        renderer.depfile = depfile_new(plan, options->depfile, err);
        if (!renderer.depfile)
            return OUTCOME_ERROR;
    }
    if (options->frame_count > 1)
        renderer.series =
            allocate(plan->outputs.count / (size_t)options->frame_count, sizeof *renderer.series);
    bool succeeded = batch_run(plan, &(struct batch_work){&renderer, render_output, note_output});
    free(renderer.series);
    enum outcome outcome = succeeded ? OUTCOME_SUCCESS : OUTCOME_REPORTED_ERRORS;
    bool wants_depfile = renderer.depfile && (succeeded || renderer.wrote_any);
    if (wants_depfile && !depfile_write(renderer.depfile, err))
        outcome = OUTCOME_ERROR;
    depfile_free(renderer.depfile);
    return outcome;
}

static enum outcome run(const struct options *options, struct error *err)
{
    struct plan_request request;
    if (!read_operands(options, &request, err))
        return OUTCOME_ERROR;
    struct plan *plan = plan_new(options, request, err);
    enum outcome outcome = plan ? render_plan(plan, err) : OUTCOME_ERROR;
    plan_free(plan);
    return outcome;
}

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o', TEXT("FILE", output, "an image, DIR/, a template, or - for stdout")},
        {"depfile", 0, TEXT("FILE", depfile, "write make rules that name each image's sources")},
        {"animate", 0, FLAG(animates, "write one looping APNG or GIF")},
        {"duration", 0,
         INTEGER("MS", loop_duration, 1, MAX_TIME, "its length (default: one whole cycle)")},
        {0},
    },
};

const struct command render_command = {
    "render",
    "Render Tiled maps and worlds as images.",
    "  tmrender map.tmx -o out.png\n"
    "  tmrender map.tmx --size 256 --hide-object-layers -o minimap.png\n"
    "  tmrender map.tmx --scale 3 --hide-layer Collision -o preview.png\n"
    "  tmrender maps/ -o previews/\n"
    "  tmrender map.tmx -o 'layers/{name}-{layer}.png'\n"
    "  tmrender map.tmx --animate -o water.gif\n",
    "  tmrender [render] [OPTIONS] INPUT... -o OUTPUT\n"
    "  tmrender [OPTIONS] MAP IMAGE            (tmxrasterizer's form)\n"
    "\n"
    "An input is a map, a world, a bare grid, a folder of maps, or - for stdin.\n"
    "A template may hold {name}, {dir}, {path}, {layer}, {frame} and {map}.\n",
    {&output_options, &encoding_options, &batch_options},
    run,
};
