#include "webmap/lone_map_plan.h"

#include "files/path.h"
#include "webmap/page_reuse.h"
#include "webmap/site_folder.h"

struct lone_map {
    struct map_folder folder;
    struct page_reuse *pages;
};

static bool draw_map(void *context, const struct output_job *output,
                     const struct scene_request *request, struct progress progress,
                     struct error *err)
{
    struct lone_map *map = context;
    map->folder.encoding.progress = progress;
    return page_reuse_write(map->pages, output, site_folder_write_lone_map, &map->folder,
                            request->session, err);
}

static void note_result(void *context, const struct output_job *output, const char *failure)
{
    page_reuse_finish(((struct lone_map *)context)->pages, output, failure);
}

static bool is_kept(void *context, const struct output_job *output)
{
    return page_reuse_keeps(((struct lone_map *)context)->pages, output);
}

static bool write_plan(struct plan *plan, const struct plan_request *request,
                       const struct site_settings *settings, bool *all_written, struct error *err)
{
    struct output_context output = {plan_overwrite_rule(plan), request->session.scene.warnings,
                                    settings->tally};
    /* The page's fingerprint speaks for all the web tiles, and no shard has seen them all. */
    struct reuse_options reuse = settings->reuse;
    if (request->shard.count > 1)
        reuse.is_incremental = false;
    struct page_reuse_request reuse_request = {
        .options = &reuse, .top = request->target, .tally = settings->tally};
    struct lone_map map = {.folder = {.path = request->target,
                                      .options = settings->options,
                                      .encoding = request->encoding,
                                      .shard = request->shard,
                                      .output = &output},
                           .pages = page_reuse_new(plan, reuse_request)};
    struct batch_work work = {&map, draw_map, note_result, settings->monitor};
    *all_written = batch_run_except(plan, &work, is_kept);
    return page_reuse_end(map.pages, err);
}

bool lone_map_write(const struct plan_request *request, const struct site_settings *settings,
                    bool *all_written, struct error *err)
{
    struct arena arena = {0};
    struct plan_request page = *request;
    page.target = path_join(&arena, request->target, PAGE_NAME);
    page.is_literal = true;
    page.format_extension = web_tile_extension(request->encoding.format);
    page.shard = (struct shard){0};
    page.compares_first = true;
    page.session.load.keeps_details = place_index_needs_details(settings->options);
    struct plan *plan = plan_new(&page, err);
    bool done = plan ? write_plan(plan, request, settings, all_written, err) : false;
    plan_free(plan);
    arena_free(&arena);
    return done;
}
