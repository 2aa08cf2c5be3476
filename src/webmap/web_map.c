/* Planning reads every input, even those of other shards, and each gets its place index then. So
 * the doors can be connected before any map is drawn, and any shard could write the site's index.
 */
#include "webmap/web_map.h"

#include "base/character.h"
#include "base/names.h"
#include "batch/planned_input.h"
#include "files/output_file.h"
#include "files/path.h"
#include "platform/threads.h"
#include "webmap/map_folder.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

/* The page follows the files that it names, so that none of them is yet to come. Without the last
 * file, GitHub Pages drops names that start with '_'. */
enum top_file { SCRIPT, STYLE, SEARCH, PAGE, NO_JEKYLL };

static const char *const top_names[] = {SCRIPT_NAME, STYLE_NAME, SEARCH_NAME, PAGE_NAME,
                                        ".nojekyll"};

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
    struct site *site; /* It is NULL for a lone map. */
    struct reuse *reuse;
    /* The plan has one output for each input, so these go by the number of either. After those come
     * the files that were maps in an earlier run, but that the search now passes over. */
    place_index_list maps;
    struct map_state *states;
    struct dictionary *inputs; /* It takes a map's folder to the path of the first that has it. */
    bool all_written;
};

/* Returns the JSON of the page in that folder below `top`, or NULL unless it is a web map's page.
 * The caller frees it. */
static yajl_val read_page_data(const char *top, const char *folder)
{
    static const char generator[] = "<meta name=\"generator\" content=\"tmrender pyramid\">";
    static const char opening[] = "type=\"application/json\">";
    struct arena scratch = {0};
    const char *path = path_join(&scratch, path_join(&scratch, top, folder), PAGE_NAME);
    struct bytes page = {0};
    file_read_whole(&disk_files, path, &page, IGNORE_ERROR);
    bytes_append(&page, "", 1);
    char *text = strstr((char *)page.items, generator);
    if (text)
        text = strstr(text, opening);
    yajl_val data = NULL;
    if (text) {
        text += strlen(opening);
        text[strcspn(text, "<")] = 0; /* The JSON has no '<' of its own. */
        data = yajl_tree_parse(text, NULL, 0);
    }
    free(page.items);
    arena_free(&scratch);
    return data;
}

/* Only the page of a map has a width. */
static bool holds_site(const char *top)
{
    yajl_val data = read_page_data(top, "");
    bool is_index = data && !yajl_tree_get(data, (const char *[]){"width", NULL}, yajl_t_number);
    yajl_tree_free(data);
    return is_index;
}

/* A page says where in its site it lies, so another site or a lone map inside this one's folder is
 * not taken for part of it. A lone map's page lies at "". */
static bool holds_map(const char *top, const char *folder)
{
    yajl_val data = read_page_data(top, folder);
    bool is_map = yajl_tree_get(data, (const char *[]){"width", NULL}, yajl_t_number) != NULL;
    yajl_val place = yajl_tree_get(data, (const char *[]){"site", "folder", NULL}, yajl_t_string);
    bool has_map = is_map && !strcmp(place ? place->u.string : "", folder);
    yajl_tree_free(data);
    return has_map;
}

/* A map that fails here fails again when it is drawn, and is reported then. */
static void index_input(void *context, const char *path, const struct session *session)
{
    struct web_map *web = context;
    struct place_index *index = place_index_new(session, web->request->options);
    mutex_lock(&web->lock);
    dictionary_put(web->indexed, path, index);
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
    if (request.session.scene.selection.markers.count || web->request->options->doors.start)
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
    while (*text && character_at(text, strlen(text)).is_valid)
        text += character_at(text, strlen(text)).size;
    return !*text;
}

/* The name is composed, as git stores it, so that the links hold wherever the site was made. */
static const char *name_folder(struct web_map *web, struct input_file file, const char *stem)
{
    return name_compose(&web->arena, path_join(&web->arena, file.folder, path_name(stem)));
}

static void add_map(struct web_map *web, const char *path, const char *folder,
                    struct map_state state)
{
    struct place_index *index = dictionary_get(web->indexed, path);
    if (!index) {
        index = allocate(1, sizeof *index);
        arena_defer(&web->arena, place_index_free, index);
    }
    index->path = path;
    index->folder = folder;
    index->has_page = true;
    web->states[web->maps.count] = state;
    ARENA_APPEND(&web->arena, web->maps, index);
    const char **input = dictionary_text_slot(web->inputs, folder);
    if (!*input)
        *input = path;
}

static void report_failure(struct web_map *web, const char *path, const char *cause)
{
    web->request->monitor.report_error(arena_format(&web->arena, "%s: %s", path, cause));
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
        .has_failed = web->plan->outputs.items[web->maps.count].failure != NULL};
    if (!is_utf8(folder)) {
        if (state.is_due)
            report_failure(web, path, "a page cannot link to a name that is not UTF-8; rename it");
        state = (struct map_state){.has_failed = true};
    }
    add_map(web, path, folder, state);
    return true;
}

/* An empty town.json may be any program's file. But if it has a page, it is a map that has broken.
 * Its folder has the extension too if there was a town.tmx beside it. */
static void add_if_former_map(struct web_map *web, struct input_file file)
{
    const char *stems[] = {file.path, path_stem(&web->arena, file.path)};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *folder = name_folder(web, file, stems[i]);
        if (!holds_map(web->top, folder) || dictionary_get(web->inputs, folder))
            continue;
        add_map(web, file.path, folder, (struct map_state){.has_failed = true});
        report_failure(web, file.path, "this map cannot be read, so its page stays as it was");
        return;
    }
}

/* Numbers are no hindrance: the pieces of `town` and of `town/1` lie at different depths. */
static bool check_name(struct web_map *web, const struct place_index *map, struct error *err)
{
    const char *folder = map->folder;
    const char *first = dictionary_get(web->inputs, folder);
    if (first != map->path)
        return FAIL(err,
                    "both %s and %s would be shown in the site's folder '%s'; name a folder that "
                    "holds them both",
                    first, map->path, folder);
    const char *top = arena_substring(&web->arena, folder, strcspn(folder, "/"));
    if (name_is_among(top, top_names, COUNT_OF(top_names)))
        return FAIL(err, "%s: the site needs the name '%s' for a file of its own", map->path, top);
    for (const char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *outer = dictionary_find(web->inputs, folder, (size_t)(slash - folder));
        const char *name = arena_substring(&web->arena, slash + 1, strcspn(slash + 1, "/"));
        if (outer && map_folder_reserves(name))
            return FAIL(err, "%s: the site needs the name '%s' in the folder of %s", map->path,
                        name, outer);
    }
    return true;
}

static bool list_maps(struct web_map *web, struct error *err)
{
    const planned_input_list *inputs = &web->plan->inputs;
    const input_file_list *broken = &web->plan->broken_files;
    web->states = arena_allocate(&web->arena, inputs->count + broken->count, sizeof *web->states);
    web->inputs = dictionary_new(&web->arena);
    if (!web->request->is_site) {
        add_map(web, inputs->items[0].file.path, "", (struct map_state){.is_due = true});
        return true;
    }
    for (size_t i = 0; i < inputs->count; i++)
        if (!add_site_input(web, &inputs->items[i], err))
            return false;
    for (size_t i = 0; i < broken->count; i++)
        add_if_former_map(web, broken->items[i]);
    for (size_t i = 0; i < web->maps.count; i++)
        if (!check_name(web, web->maps.items[i], err))
            return false;
    return true;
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
        map->has_page = holds_map(web->top, map->folder);
        dropped_any |= !map->has_page;
    }
    return dropped_any;
}

static void draw_due_maps(struct web_map *web)
{
    struct batch_work work = {web, draw_map, note_result, web->request->monitor, is_left_out};
    web->all_written &= batch_run(web->plan, &work);
}

/* Some faults show only when a map is drawn. The pages that link to it are then written again. */
static void unlink_dropped_maps(struct web_map *web)
{
    struct digest *links = arena_allocate(&web->arena, web->maps.count, sizeof *links);
    for (size_t i = 0; i < web->maps.count; i++)
        links[i] = map_page_hash_links(web->maps.items[i], web->site);
    /* The start was found before, so this cannot fail. */
    place_indexes_connect(&web->maps, &web->request->options->doors,
                          web->request->plan.session.files, web->output.warnings, IGNORE_ERROR);
    for (size_t i = 0; i < web->maps.count; i++)
        web->states[i].is_due &=
            !web->states[i].has_failed &&
            !digests_equal(links[i], map_page_hash_links(web->maps.items[i], web->site));
    draw_due_maps(web);
}

static bool draw_maps(struct web_map *web, struct error *err)
{
    struct reuse_options reuse = web->request->reuse;
    /* The page's fingerprint speaks for all the pieces, which no shard of one map has seen. */
    if (!web->site && web->request->plan.shard.count > 1)
        reuse.is_incremental = false;
    web->reuse = reuse_start(web->plan, &reuse,
                             (struct folder_outputs){web, page_path, hash_links, hash_files});
    draw_due_maps(web);
    if (drop_failed_maps(web))
        unlink_dropped_maps(web);
    const output_list *outputs = &web->plan->outputs;
    for (size_t i = 0; i < outputs->count; i++)
        if (reuse_outcome(web->reuse, &outputs->items[i]) == OUTPUT_KEPT)
            tally_kept(web->request->tally, reuse_file_count(web->reuse, &outputs->items[i]));
    return reuse_end(web->reuse, err);
}

/* The page goes last, since it is how an interrupted removal is found again. A page that may not be
 * removed keeps its pieces. */
static bool remove_map(const struct web_map *web, struct arena *arena, const char *path,
                       struct error *err)
{
    const struct output_context *output = &web->output;
    const char *page = path_join(arena, path, PAGE_NAME);
    struct error refusal;
    if (overwrite_allows(output->overwrite_rule, page, OVERWRITE_OURS, &refusal) &&
        !map_folder_clear(output, path, err))
        return false;
    return overwrite_remove_stale(output->overwrite_rule, page, output->warnings, err);
}

/* Removes the maps that an earlier run left in the folder `below` the top and further down, unless
 * they are inputs, and sets `removed_any` if there are any. It follows no link. */
static bool remove_other_maps(const struct web_map *web, const char *below, bool *removed_any,
                              struct error *err)
{
    struct arena arena = {0};
    const char *path = below[0] ? path_join(&arena, web->top, below) : web->top;
    bool done = true, removed = false, has_page = false;
    for (const char **name = file_list_folder(&arena, &disk_files, path); done && *name; name++) {
        const char *member = path_join(&arena, path, *name);
        if (!strcmp(*name, PAGE_NAME))
            has_page = true;
        else if (strcmp(*name, ".git") != 0 &&
                 file_has_type(&disk_files, member, KEEP_LINK, FILE_FOLDER))
            done = remove_other_maps(web, path_join(&arena, below, *name), &removed, err);
    }
    bool is_kept = dictionary_get(web->inputs, below);
    if (done && has_page && !is_kept && holds_map(web->top, below)) {
        done = remove_map(web, &arena, path, err);
        removed = true;
    }
    if (removed && below[0])
        system_remove_folder(path);
    *removed_any |= removed;
    arena_free(&arena);
    return done;
}

static const char *top_path(struct web_map *web, enum top_file file)
{
    return path_join(&web->arena, web->top, top_names[file]);
}

static bool write_lone_map(struct web_map *web, struct error *err)
{
    bool was_site = holds_site(web->top);
    if (was_site && !overwrite_is_forced(web->output.overwrite_rule))
        return FAIL_AS(err, ERROR_FOREIGN_FILE,
                       "%s: refusing to replace a whole site with the page of one map", web->top);
    if (!draw_maps(web, err))
        return false;
    if (!was_site || !web->all_written || web->request->plan.shard.number > 1)
        return true;
    const struct overwrite_rule *rule = web->output.overwrite_rule;
    bool removed_any = false;
    if (!remove_other_maps(web, "", &removed_any, err))
        return false;
    for (enum top_file file = 0; file < PAGE; file++)
        if (!overwrite_remove_stale(rule, top_path(web, file), web->output.warnings, err))
            return false;
    return overwrite_remove_stale(rule, top_path(web, NO_JEKYLL), NULL, err);
}

/* Without a title of its own, a site is named after the folder of its first input. */
static const char *choose_title(struct web_map *web)
{
    if (web->request->options->title)
        return web->request->options->title;
    const string_list *searched = &web->plan->files.searched_folders;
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

/* None of these files depends on what is drawn. */
static bool write_top_files(struct web_map *web, struct error *err)
{
    /* Only its name counts, so one that the user made serves as well. */
    struct file_status status;
    if (!file_get_status(&disk_files, top_path(web, NO_JEKYLL), KEEP_LINK, &status) &&
        !output_file_save(top_path(web, NO_JEKYLL), "", 0, err))
        return false;
    for (enum top_file file = 0; file <= PAGE; file++) {
        struct byte_sink text = {0};
        if (file == SCRIPT)
            viewer_write_script(&text);
        else if (file == STYLE)
            viewer_write_style(&text);
        else if (file == SEARCH)
            search_list_write(&text, web->site);
        else
            index_page_write(&text, web->site);
        enum seal_syntax syntax = file == PAGE ? SEAL_IN_MARKUP : SEAL_IN_SCRIPT;
        if (!output_save_text(&web->output, top_path(web, file), &text, syntax, err))
            return false;
    }
    return true;
}

static bool write_site(struct web_map *web, struct error *err)
{
    for (enum top_file file = 0; file <= PAGE; file++)
        if (!overwrite_allows(web->output.overwrite_rule, top_path(web, file), OVERWRITE_OURS, err))
            return false;
    bool is_first_shard = web->request->plan.shard.number <= 1, removed_any = false;
    if (is_first_shard && knows_all_maps(web) && !remove_other_maps(web, "", &removed_any, err))
        return false;
    if (!draw_maps(web, err))
        return false;
    return is_first_shard ? write_top_files(web, err) : true;
}

static bool write_web_map(struct web_map *web, struct error *err)
{
    const struct web_map_request *request = web->request;
    if (!make_plan(web, err))
        return false;
    if (!web->plan->inputs.count)
        return request->plan.may_be_empty ||
               FAIL(err, "the list of %s names no map", setting_name(SETTING_FILES_FROM));
    web->output = (struct output_context){web->plan->overwrite_rule,
                                          request->plan.session.scene.warnings, request->tally};
    if (!list_maps(web, err))
        return false;
    if (request->is_site) {
        web->site = ARENA_NEW(&web->arena, struct site);
        *web->site = (struct site){choose_title(web), viewer_version(&web->arena),
                                   request->plan.encoding.format, &web->maps};
    }
    drop_failed_maps(web);
    if (!place_indexes_check(&web->maps, request->options, request->is_site, web->output.warnings,
                             err) ||
        !place_indexes_connect(&web->maps, &request->options->doors, request->plan.session.files,
                               web->output.warnings, err))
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
