/* Planning reads every input, even those of other shards, and each gets its place index then. So
 * the doors can be connected before any map is drawn, and any shard could write the site's index.
 */
#include "webmap/web_map.h"

#include "base/character.h"
#include "base/names.h"
#include "batch/planned_input.h"
#include "files/path.h"
#include "platform/threads.h"
#include "webmap/doors.h"
#include "webmap/map_folder.h"
#include "webmap/pages/page_template.h"
#include "webmap/pages/site_index.h"
#include "webmap/site_folder.h"

#include <stdlib.h>
#include <string.h>

struct map_state {
    bool is_due; /* The map is this shard's, and is still to be drawn. */
    bool has_failed;
};

struct web_map {
    const struct web_map_request *request;
    const char *top;
    struct arena arena;
    struct mutex lock;          /* While the plan is made, it guards `arena` and `indexed`. */
    struct dictionary *indexed; /* It takes an input's path to its place index. */
    struct plan *plan;
    struct output_context output;
    struct site_facts *site; /* It is NULL for a lone map. */
    struct reuse *reuse;
    /* The plan has one output for each input, so these go by the number of either. After those come
     * the files that were maps in an earlier run, but that the search now passes over. */
    place_index_list maps;
    struct map_state *states;
    bool all_written;
};

/* A map that fails here fails again when it is drawn, and is reported then. */
static void index_input(void *context, const char *path, const struct session *session)
{
    struct web_map *web = context;
    struct place_index *index = place_index_new(session, web->request->options);
    mutex_lock(&web->lock);
    *dictionary_slot(web->indexed, path, strlen(path)) = index;
    arena_defer(&web->arena, place_index_free, index);
    mutex_unlock(&web->lock);
}

static bool make_plan(struct web_map *web, struct error *err)
{
    struct plan_request request = web->request->plan;
    if (web->request->is_site) {
        const char *top = path_template_quote(&web->arena, web->top);
        request.target = path_join(&web->arena, top, "{dir}/{name}/" PAGE_NAME);
        request.inputs.takes_worlds = true;
    } else {
        request.target = path_join(&web->arena, web->top, PAGE_NAME);
        request.is_literal = true;
    }
    request.format_extension = piece_extension(request.encoding.format);
    request.shard = (struct shard){0};
    request.compares_first = true;
    web->indexed = dictionary_new(&web->arena);
    if (request.session.scene.selection.markers.count)
        request.input_visitor = (struct input_visitor){index_input, web};
    web->plan = plan_new(&request, err);
    return web->plan != NULL;
}

static const char *folder_path(struct arena *arena, const struct web_map *web, size_t number)
{
    return web->site ? path_join(arena, web->top, web->maps.items[number]->folder) : web->top;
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

/* The name is composed, as git stores it, so that the links hold wherever the site was made. */
static const char *name_folder(struct web_map *web, struct input_file file, const char *stem)
{
    return name_compose(&web->arena, path_join(&web->arena, file.folder, path_name(stem)));
}

static void add_map(struct web_map *web, const char *path, const char *folder,
                    struct map_state state)
{
    struct place_index *index = dictionary_find(web->indexed, path, strlen(path));
    if (!index)
        index = ARENA_NEW(&web->arena, struct place_index);
    index->path = path;
    index->folder = folder;
    index->has_page = true;
    web->states[web->maps.count] = state;
    ARENA_APPEND(&web->arena, web->maps, index);
}

static void report_failure(struct web_map *web, const char *message)
{
    web->request->monitor.report_error(message);
    web->all_written = false;
}

static bool add_site_input(struct web_map *web, const struct planned_input *input,
                           struct error *err)
{
    const char *path = input->file.path;
    if (input->file.is_stream)
        return FAIL(err, "%s: a site reads each map more than once, so it cannot take a pipe",
                    path);
    const char *folder = name_folder(web, input->file, input->stem);
    struct map_state state = {
        .is_due = shard_takes(web->request->plan.shard, shard_key_add(0, folder)),
        .has_failed = plan_outputs(web->plan)->items[web->maps.count].failure != NULL};
    if (!is_utf8(folder)) {
        const char *cause = "a page cannot link to a name that is not UTF-8; rename it";
        if (state.is_due)
            report_failure(web, arena_format(&web->arena, "%s: %s", path, cause));
        state = (struct map_state){.has_failed = true};
    }
    add_map(web, path, folder, state);
    return true;
}

static bool has_map_in(const struct web_map *web, const char *folder)
{
    for (size_t i = 0; i < web->maps.count; i++)
        if (!strcmp(web->maps.items[i]->folder, folder))
            return true;
    return false;
}

/* An empty town.json may be any program's file. But if it has a page, it is a map that has broken.
 * Its folder has the extension too if there was a town.tmx beside it. */
static void add_if_former_map(struct web_map *web, struct input_file file)
{
    const char *stems[] = {file.path, path_stem(&web->arena, file.path)};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *folder = name_folder(web, file, stems[i]);
        if (!site_folder_has_map(web->top, folder) || has_map_in(web, folder))
            continue;
        add_map(web, file.path, folder, (struct map_state){.has_failed = true});
        report_failure(web, arena_format(&web->arena,
                                         "%s: this map cannot be read, so its page "
                                         "stays as it was",
                                         file.path));
        return;
    }
}

static bool list_maps(struct web_map *web, struct error *err)
{
    const planned_input_list *inputs = plan_inputs(web->plan);
    const input_file_list *broken = plan_broken_files(web->plan);
    web->states = arena_allocate(&web->arena, inputs->count + broken->count, sizeof *web->states);
    if (!web->request->is_site) {
        add_map(web, inputs->items[0].file.path, "", (struct map_state){.is_due = true});
        return true;
    }
    for (size_t i = 0; i < inputs->count; i++)
        if (!add_site_input(web, &inputs->items[i], err))
            return false;
    for (size_t i = 0; i < broken->count; i++)
        add_if_former_map(web, broken->items[i]);
    return site_folder_check_names(&web->maps, err);
}

static const char *page_path(void *context, struct arena *arena, const struct output_job *output)
{
    return path_join(arena, folder_path(arena, context, output->number), PAGE_NAME);
}

static struct digest hash_links(void *context, const struct output_job *output)
{
    const struct web_map *web = context;
    return map_page_hash_links(web->maps.items[output->number], web->site);
}

static struct digest hash_files(void *context, const struct output_job *output)
{
    const struct web_map *web = context;
    struct arena scratch = {0};
    int64_t count;
    struct digest hash = map_folder_hash(folder_path(&scratch, web, output->number), &count);
    reuse_note_file_count(web->reuse, output, count + 1); /* The page counts too. */
    arena_free(&scratch);
    return hash;
}

static bool draw_map(void *context, const struct output_job *output,
                     const struct scene_request *request, struct progress progress,
                     struct error *err)
{
    const struct web_map *web = context;
    /* The folder's files are counted apart, for the rounds of a watch that leave it alone. */
    struct tally tally = {0};
    struct map_folder folder = {.top = web->top,
                                .options = web->request->options,
                                .encoding = web->request->plan.encoding,
                                .shard = web->site ? (struct shard){0} : web->request->plan.shard,
                                .output = web->output,
                                .place_index = web->maps.items[output->number],
                                .site = web->site};
    folder.encoding.progress = progress;
    folder.output.tally = &tally;
    struct session session = *request->session;
    session.options.font_observer =
        reuse_observe(web->reuse, output, session.options.font_observer);
    bool written = map_folder_write(&folder, &session, err);
    tally_add(web->request->tally, &tally);
    reuse_note_file_count(web->reuse, output, tally.written + tally.kept);
    return written ? reuse_note_made(web->reuse, output, err) : false;
}

/* A map that is left alone may have failed in an earlier round of a watch. */
static void note_result(void *context, const struct output_job *output, const char *failure)
{
    struct web_map *web = context;
    if (failure)
        reuse_note_failed(web->reuse, output);
    web->states[output->number].has_failed |= reuse_outcome(web->reuse, output) == OUTPUT_FAILED;
}

static bool is_left_out(void *context, const struct output_job *output)
{
    const struct web_map *web = context;
    return web->states[output->number].is_due ? reuse_keeps(web->reuse, output) : true;
}

/* A broken map stays in the site only if an earlier run gave it a page. Returns whether any has
 * dropped out. */
static bool drop_failed_maps(struct web_map *web)
{
    bool dropped_any = false;
    for (size_t i = 0; web->site && i < web->maps.count; i++) {
        struct place_index *map = web->maps.items[i];
        if (!web->states[i].has_failed || !map->has_page)
            continue;
        map->has_page = site_folder_has_map(web->top, map->folder);
        dropped_any |= !map->has_page;
    }
    return dropped_any;
}

static bool has_door_to_dropped_map(const struct place_index *map)
{
    for (size_t i = 0; i < map->markers.count; i++) {
        const struct place_index *target = map->markers.items[i].door.page;
        if (target && !target->has_page)
            return true;
    }
    return false;
}

static void connect_and_draw(struct web_map *web)
{
    if (web->request->options->link_map_property)
        doors_connect(&web->maps, web->request->plan.session.files, web->output.warnings);
    struct batch_work work = {web, draw_map, note_result, web->request->monitor};
    web->all_written &= batch_run_except(web->plan, &work, is_left_out);
}

static bool draw_maps(struct web_map *web, struct error *err)
{
    struct reuse_options reuse = web->request->reuse;
    /* The page's fingerprint speaks for all the pieces, and no shard of one map has seen them all.
     */
    if (!web->site && web->request->plan.shard.count > 1)
        reuse.is_incremental = false;
    web->reuse = reuse_start(web->plan, &reuse,
                             (struct folder_outputs){web, page_path, hash_links, hash_files});
    drop_failed_maps(web);
    warn_of_unknown_properties(&web->maps, web->request->options, web->output.warnings);
    connect_and_draw(web);
    /* Some faults show only when a map is drawn. The pages with doors to it are written again. */
    if (drop_failed_maps(web)) {
        for (size_t i = 0; i < web->maps.count; i++)
            web->states[i].is_due &=
                !web->states[i].has_failed && has_door_to_dropped_map(web->maps.items[i]);
        connect_and_draw(web);
    }
    const output_list *outputs = plan_outputs(web->plan);
    for (size_t i = 0; i < outputs->count; i++)
        if (reuse_outcome(web->reuse, &outputs->items[i]) == OUTPUT_KEPT)
            tally_kept(web->request->tally, reuse_file_count(web->reuse, &outputs->items[i]));
    return reuse_end(web->reuse, err);
}

static bool is_first_shard(const struct web_map *web)
{
    return web->request->plan.shard.number <= 1;
}

static bool write_lone_map(struct web_map *web, struct error *err)
{
    bool was_site = site_folder_has_index(web->top);
    if (was_site && !overwrite_is_forced(web->output.overwrite_rule))
        return FAIL_AS(err, ERROR_FOREIGN_FILE,
                       "%s: refusing to replace a whole site with the page of one map", web->top);
    if (!draw_maps(web, err))
        return false;
    if (!was_site || !web->all_written || !is_first_shard(web))
        return true;
    if (!site_folder_remove_other_maps(&web->output, web->top, &web->maps, err))
        return false;
    return site_index_remove_shared(&web->output, web->top, err);
}

/* Without a title of its own, a site is named after the folder of its first input. */
static const char *choose_title(struct web_map *web)
{
    if (web->request->options->title)
        return web->request->options->title;
    const string_list *searched = &plan_files(web->plan)->searched_folders;
    const char *folder =
        searched->count ? searched->items[0] : path_folder(&web->arena, web->maps.items[0]->path);
    char real[MAX_PATH_SIZE];
    return system_real_path(folder, real) ? name_compose(&web->arena, path_name(real)) : "Maps";
}

/* A mistyped or unreadable folder hides its maps, which must not be taken for gone. */
static bool knows_all_maps(const struct web_map *web)
{
    const struct file_source *files = web->request->plan.session.files;
    for (size_t i = 0; i < web->maps.count; i++)
        if (web->states[i].has_failed &&
            !file_has_type(files, web->maps.items[i]->path, FOLLOW_LINK, FILE_REGULAR))
            return false;
    return true;
}

static bool write_site(struct web_map *web, struct error *err)
{
    if (!site_index_check(&web->output, web->top, err))
        return false;
    web->site = ARENA_NEW(&web->arena, struct site_facts);
    *web->site = (struct site_facts){choose_title(web), viewer_version(&web->arena)};
    if (is_first_shard(web) && knows_all_maps(web) &&
        !site_folder_remove_other_maps(&web->output, web->top, &web->maps, err))
        return false;
    if (!draw_maps(web, err))
        return false;
    place_index_list shown = {0};
    for (size_t i = 0; i < web->maps.count; i++)
        if (web->maps.items[i]->has_page)
            ARENA_APPEND(&web->arena, shown, web->maps.items[i]);
    struct site_index index = {web->site, web->request->plan.encoding.format, &shown};
    return is_first_shard(web) ? site_index_write(&web->output, web->top, &index, err) : true;
}

static bool write_web_map(struct web_map *web, struct error *err)
{
    const struct web_map_request *request = web->request;
    if (!make_plan(web, err))
        return false;
    if (!plan_inputs(web->plan)->count)
        return request->plan.may_be_empty ||
               FAIL(err, "the list of %s names no map", setting_name(SETTING_FILES_FROM));
    web->output = (struct output_context){plan_overwrite_rule(web->plan),
                                          request->plan.session.scene.warnings, request->tally};
    if (!list_maps(web, err))
        return false;
    return request->is_site ? write_site(web, err) : write_lone_map(web, err);
}

bool web_map_write(const struct web_map_request *request, bool *all_written, struct error *err)
{
    struct web_map web = {.request = request,
                          .top = request->plan.target,
                          .lock = MUTEX_INITIALIZER,
                          .all_written = true};
    bool done = write_web_map(&web, err);
    *all_written = web.all_written;
    plan_free(web.plan);
    arena_free(&web.arena);
    return done;
}
