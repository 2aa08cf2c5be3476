#include "webmap/site_plan.h"

#include "base/character.h"
#include "batch/plan_private.h"
#include "files/path.h"
#include "webmap/doors.h"
#include "webmap/page_reuse.h"
#include "webmap/pages/old_page.h"
#include "webmap/pages/page_template.h"
#include "webmap/pages/site_index.h"
#include "webmap/site_folder.h"

#include <string.h>

/* The plan has one output for each input: its page. So these arrays go by either number. */
struct site {
    const struct plan_request *request;
    const struct site_settings *settings;
    struct arena arena;
    struct plan *plan;
    struct output_context output;
    struct site_facts facts;
    struct page_reuse *pages;
    size_t count;
    struct place_index *place_indexes;
    bool *is_due; /* The map is this shard's, and is still to be drawn. */
    bool *has_failed;
};

static const char *map_path(struct arena *arena, const struct site *site, size_t number)
{
    return path_join(arena, site->request->target, site->place_indexes[number].folder);
}

static bool is_this_shards(const struct site *site, size_t number)
{
    return shard_takes(site->request->shard, shard_key_add(0, site->place_indexes[number].folder));
}

static bool is_utf8(const char *text)
{
    for (size_t size = strlen(text); size;) {
        struct character character = character_at(text, size);
        if (!character.is_valid)
            return false;
        text += character.size;
        size -= character.size;
    }
    return true;
}

static bool list_maps(struct site *site, struct error *err)
{
    struct plan *plan = site->plan;
    site->count = plan->inputs.count;
    site->place_indexes = arena_allocate(&site->arena, site->count, sizeof *site->place_indexes);
    site->is_due = arena_allocate(&site->arena, site->count, sizeof *site->is_due);
    site->has_failed = arena_allocate(&site->arena, site->count, sizeof *site->has_failed);
    for (size_t i = 0; i < site->count; i++) {
        const struct planned_input *input = &plan->inputs.items[i];
        const char *path = input->file.path;
        if (input->file.is_stream)
            return FAIL(err, "%s: a site reads each map more than once, so it cannot take a pipe",
                        path);
        const char *folder = path_join(&site->arena, input->file.folder, path_name(input->stem));
        site->place_indexes[i] =
            (struct place_index){.path = path, .folder = folder, .has_page = true};
        site->is_due[i] = is_this_shards(site, i);
        if (!is_utf8(folder))
            plan->outputs.items[i].failure =
                arena_format(&plan->arena,
                             "%s: a page cannot link to a name that is not UTF-8; rename it", path);
        site->has_failed[i] = plan->outputs.items[i].failure != NULL;
    }
    return site_folder_check_names(site->place_indexes, site->count, err);
}

/* Without a title of its own, a site is named after the folder of its first input. */
static const char *choose_title(struct site *site)
{
    if (site->settings->options->title)
        return site->settings->options->title;
    const string_list *searched = &site->plan->files.searched_folders;
    const char *folder = searched->count ? searched->items[0]
                                         : path_folder(&site->arena, site->place_indexes[0].path);
    char real[MAX_PATH_SIZE];
    return system_real_path(folder, real) ? arena_string(&site->arena, path_name(real)) : "Maps";
}

static void note_result(void *context, const struct output_job *output, const char *failure)
{
    struct site *site = context;
    site->has_failed[output->number] |= failure != NULL;
}

static void ignore_error(const char *message)
{
    (void)message;
}

static bool index_map(void *context, const struct output_job *output,
                      const struct scene_request *request, struct progress progress,
                      struct error *err)
{
    (void)progress;
    struct site *site = context;
    return place_index_fill(&site->place_indexes[output->number], request->session,
                            site->settings->options, err);
}

/* A map that fails here fails again when it is drawn, and is reported then. */
static void index_maps(struct site *site)
{
    struct session_options *options = &site->plan->request.session;
    if (!options->scene.selection.markers.count)
        return;
    /* The plan keeps a lone input as it read it, which was without details. */
    session_free(site->plan->inputs.items[0].session);
    site->plan->inputs.items[0].session = NULL;
    options->load.keeps_details = place_index_needs_details(site->settings->options);
    batch_run(site->plan,
              &(struct batch_work){site, index_map, note_result, {.report_error = ignore_error}});
    options->load.keeps_details = false;
}

static bool draw_map(void *context, const struct output_job *output,
                     const struct scene_request *request, struct progress progress,
                     struct error *err)
{
    const struct site *site = context;
    struct arena scratch = {0};
    struct map_folder folder = {.path = map_path(&scratch, site, output->number),
                                .options = site->settings->options,
                                .encoding = site->request->encoding,
                                .output = &site->output,
                                .place_index = &site->place_indexes[output->number],
                                .site = &site->facts};
    folder.encoding.progress = progress;
    bool done = check_for_folder_links(site->request->target, folder.place_index->folder, err);
    if (done)
        done =
            page_reuse_write(site->pages, output, map_folder_write, &folder, request->session, err);
    arena_free(&scratch);
    return done;
}

static void note_drawn(void *context, const struct output_job *output, const char *failure)
{
    struct site *site = context;
    site->has_failed[output->number] |= page_reuse_finish(site->pages, output, failure);
}

static bool is_left_out(void *context, const struct output_job *output)
{
    const struct site *site = context;
    return site->is_due[output->number] ? page_reuse_keeps(site->pages, output) : true;
}

static bool draw_due_maps(struct site *site)
{
    struct batch_work work = {site, draw_map, note_drawn, site->settings->monitor};
    return batch_run_except(site->plan, &work, is_left_out);
}

/* A broken map stays in the site only if an earlier run gave it a page. Returns whether any has
 * dropped out. */
static bool drop_failed_maps(struct site *site)
{
    bool dropped_any = false;
    for (size_t i = 0; i < site->count; i++) {
        if (!site->has_failed[i] || !site->place_indexes[i].has_page)
            continue;
        struct arena scratch = {0};
        struct old_page page = old_page_read(&scratch, map_path(&scratch, site, i));
        site->place_indexes[i].has_page = page.kind == OLD_PAGE_SITE_MAP;
        dropped_any |= !site->place_indexes[i].has_page;
        arena_free(&scratch);
    }
    return dropped_any;
}

static void connect_doors(struct site *site)
{
    if (site->settings->options->link_map_property)
        doors_connect(site->place_indexes, site->count, site->request->session.files,
                      site->output.warnings);
}

static bool has_dead_door(const struct place_index *place_index)
{
    for (size_t i = 0; i < place_index->markers.count; i++) {
        const struct place_index *target = place_index->markers.items[i].door.page;
        if (target && !target->has_page)
            return true;
    }
    return false;
}

/* Some faults show only when a map is drawn. The pages with doors to it are then written again. */
static bool draw_maps(struct site *site)
{
    drop_failed_maps(site);
    warn_of_unknown_properties(site->place_indexes, site->count, site->settings->options,
                               site->output.warnings);
    connect_doors(site);
    bool all_written = draw_due_maps(site);
    if (!drop_failed_maps(site))
        return all_written;
    for (size_t i = 0; i < site->count; i++)
        site->is_due[i] =
            site->is_due[i] && !site->has_failed[i] && has_dead_door(&site->place_indexes[i]);
    connect_doors(site);
    draw_due_maps(site);
    return false;
}

/* A mistyped or unreadable folder hides its maps, which must not be taken for gone. */
static bool knows_all_maps(const struct site *site)
{
    const struct file_source *files = site->request->session.files;
    for (size_t i = 0; i < site->count; i++)
        if (site->has_failed[i] &&
            !file_has_type(files, site->place_indexes[i].path, FOLLOW_LINK, FILE_REGULAR))
            return false;
    return true;
}

static bool remove_lost_maps(const struct site *site, struct error *err)
{
    if (!knows_all_maps(site))
        return true;
    return site_folder_remove_other_maps(&site->output, site->request->target, site->place_indexes,
                                         site->count, err);
}

static bool write_site(struct site *site, bool *all_written, struct error *err)
{
    const char *path = site->request->target;
    *all_written = true;
    if (!site->plan->inputs.count && site->request->may_be_empty)
        return true;
    if (!site->plan->inputs.count)
        return FAIL(err, "the list of %s names no map", setting_name(SETTING_FILES_FROM));
    if (!list_maps(site, err))
        return false;
    if (!site_index_check(&site->output, path, err))
        return false;
    struct digest_text version = viewer_version();
    site->facts =
        (struct site_facts){choose_title(site), arena_string(&site->arena, version.digits)};
    bool takes_top = site->request->shard.number <= 1;
    if (takes_top && !remove_lost_maps(site, err))
        return false;
    struct page_reuse_request reuse = {&site->settings->reuse, path, site->place_indexes,
                                       &site->facts, site->settings->tally};
    site->pages = page_reuse_new(site->plan, reuse);
    index_maps(site);
    *all_written = draw_maps(site);
    if (!page_reuse_end(site->pages, err))
        return false;
    if (!takes_top)
        return true;
    struct site_index index = {path, &site->facts, site->request->encoding.format,
                               site->place_indexes, site->count};
    return site_index_write(&site->output, &index, err);
}

bool site_write(const struct plan_request *request, const struct site_settings *settings,
                bool *all_written, struct error *err)
{
    struct site site = {.request = request, .settings = settings};
    struct plan_request pages = *request;
    pages.target = path_join(&site.arena, path_template_quote(&site.arena, request->target),
                             "{dir}/{name}/" PAGE_NAME);
    pages.format_extension = web_tile_extension(request->encoding.format);
    pages.inputs.takes_worlds = true;
    pages.shard = (struct shard){0};
    pages.compares_first = true;
    site.plan = plan_new(&pages, err);
    bool done = site.plan != NULL;
    if (done) {
        site.output = (struct output_context){plan_overwrite_rule(site.plan),
                                              request->session.scene.warnings, settings->tally};
        done = write_site(&site, all_written, err);
    }
    for (size_t i = 0; i < site.count; i++)
        place_index_free(&site.place_indexes[i]);
    plan_free(site.plan);
    arena_free(&site.arena);
    return done;
}
