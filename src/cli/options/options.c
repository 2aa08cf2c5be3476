#include "cli/options/options.h"

#include "base/text.h"
#include "batch/freshness/reuse.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "files/file_log.h"
#include "files/path.h"
#include "load/tiled/read_project.h"

/* Puts a project's folders in its place among the operands, and makes it the run's project unless
 * the user has named one. Each operand of `diff A B` is a side, and so must stay one folder. */
static bool expand_projects(struct options *options, struct error *err)
{
    struct arena *arena = &options->arena;
    bool has_sides = options->command == &diff_command && !options->diff.revisions;
    const char *project = NULL;
    string_list operands = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = options->operands.items[i];
        if (texts_differ(tiled_kind_of_extension(path), "project")) {
            ARENA_APPEND(arena, operands, path);
            continue;
        }
        if (project && !has_sides)
            return FAIL(err, "%s and %s are both projects; give one at a time", project, path);
        project = path;
        if (!inputs_of_project(arena, options->files, path, &warning_printer, &operands, err))
            return false;
        if (has_sides && operands.count > i + 1)
            return FAIL(err, "%s has several folders; name two to compare, or give --git", path);
        ARENA_APPEND(arena, options->named_files, path);
    }
    options->operands = operands;
    if (!options->scene.project_classes.project)
        options->scene.project_classes.project = project;
    return true;
}

bool options_open_files(struct options *options, struct error *err)
{
    if (options->root)
        options->files = confined_files_new(&options->arena, options->root, err);
    if (!options->files)
        return false;
    if (options->file_log)
        options->files = file_log_wrap(options->file_log, options->files);
    /* Without -o, render's second operand is the image, and so is no input. */
    bool takes_folders = option_find(options->command->groups, "exclude") &&
                         (options->command != &render_command || options->output);
    if (takes_folders && !expand_projects(options, err))
        return false;
    struct project_classes *classes = &options->scene.project_classes;
    if (classes->project &&
        !read_project(&options->arena, options->files, classes->project, classes, err))
        return FAIL_IN(err, "--project");
    return true;
}

void options_free(struct options *options)
{
    arena_free(&options->arena);
}

bool options_output_encoding(const struct options *options, struct encode_options *encoding,
                             struct error *err)
{
    *encoding = options->encoding;
    encoding->progress = progress_bar;
    if (options->format_extension)
        return true;
    return output_format_of_path(options->output, &encoding->format, err);
}

struct session *options_new_session(const struct options *options, struct shared_cache *cache)
{
    struct plan_request request = options_plan_request(options);
    return session_new(&request.session, cache);
}

struct plan_request options_plan_request(const struct options *options)
{
    return (struct plan_request){
        .inputs = {.names = options->operands,
                   .list_file = options->input_list,
                   .list_has_nuls = options->list_has_nuls,
                   .excludes = options->excludes,
                   .takes_grids = options->load.grid.atlas || options->load.grid.palette.count},
        .session = {.files = options->files,
                    .load = options->load,
                    .scene = options->scene,
                    .named_files = options->named_files,
                    .argument_files = options->argument_files,
                    .threads = options->encoding.threads},
        .target = options->output,
        .force = options->force,
        .encoding = options->encoding,
        .format_extension = options->format_extension,
        .frame_count = options->frame_count,
        .frame_duration = options->frame_duration,
        .part_size = options->part_size,
        .shard = options->shard,
        .may_be_empty = options->watches,
        .lists_sources = options->depfile != NULL,
        .reuses_outputs = options->is_incremental || options->watches,
        .scan_memory = options->watch_history ? options->watch_history->scans : NULL,
    };
}

void options_audit_selectors(const struct options *options, const struct world *const *worlds,
                             size_t count)
{
    struct arena scratch = {0};
    struct selector_audit *audit = selector_audit_new(&scratch, &options->scene.selection);
    for (size_t i = 0; i < count; i++)
        if (worlds[i])
            selector_audit_add(audit, worlds[i]);
    selector_audit_report(audit, &warning_printer);
    arena_free(&scratch);
}
