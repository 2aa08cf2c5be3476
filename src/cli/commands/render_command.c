#include "base/names.h"
#include "base/stated_limits.h"
#include "batch/render_plan.h"
#include "cli/command.h"
#include "cli/freshness.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"

#include <string.h>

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
    struct plan *plan = plan_new(&request, err);
    if (!plan)
        return OUTCOME_ERROR;
    struct tally tally = {0};
    struct render_settings settings = {.animates = options->animates,
                                       .loop_duration = options->loop_duration,
                                       .depfile = options->depfile,
                                       .reuse = freshness_reuse_options(options),
                                       .tally = &tally,
                                       .monitor = {report_error, progress_bar}};
    bool all_written;
    bool done = render_plan(plan, &settings, &all_written, err);
    if (plan_is_batch(plan) || options->watches)
        freshness_report(options, &tally);
    plan_free(plan);
    if (!done)
        return OUTCOME_ERROR;
    return all_written ? OUTCOME_SUCCESS : OUTCOME_REPORTED_ERRORS;
}

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o', TEXT("FILE", output, "an image, DIR/, a template, or - for stdout"),
         INCIDENTAL},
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
             "An input is a map, a world, a bare grid, a folder of maps, or - for stdin.\n"
             "-o may use {name}, {dir}, {path}, {layer}, {map}, {object}, {frame}, {x}, {y}.\n",
    .groups = {&output_options, &freshness_options, &format_options, &compression_options,
               &series_options, &batch_options, &search_options, PICTURE_GROUPS, &force_options,
               &general_options},
    .first_screen = {"output", "scale", "size", "hide-layer", "show-layer", "hide-shapes",
                     "background", "animate", "incremental", "watch"},
    .run = run,
};
