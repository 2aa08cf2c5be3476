#include "cli/options/options.h"

#include "batch/freshness/reuse.h"
#include "cli/messages.h"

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
