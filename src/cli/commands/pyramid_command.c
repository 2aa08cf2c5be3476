#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "files/file_source.h"
#include "files/overwrite_rule.h"
#include "files/path.h"
#include "platform/file_system.h"
#include "webmap/folder.h"
#include "webmap/viewer.h"
#include "webmap/viewer_seal.h"
#include "webmap/web_tile_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct pyramid_run {
    const struct options *options;
    struct arena arena;
    struct session *session;
    struct scene *scene;
    struct overwrite_rule *overwrite_rule;
    struct pyramid_request request;
    struct folder_listing found;
    struct found_viewer old_viewer;
    bool folder_is_ours; /* it has our viewer, or a piece of ours */
    web_tile_keys present;
};

static bool takes_part(const void *context, uint64_t key)
{
    return options_shard_takes(((const struct pyramid_run *)context)->options, key);
}

static bool may_change(const void *context, const char *path, struct error *err)
{
    return overwrite_allows_name(((const struct pyramid_run *)context)->overwrite_rule, path, err);
}

static bool check_operands(const struct options *options, struct error *err)
{
    const char *folder = options->output;
    if (!options->operands.count)
        return FAIL(err, "no map was given; try 'tmrender pyramid map.tmx -o web'");
    if (!folder)
        return FAIL(err, "no output was given; name the folder with -o DIR");
    if (options->operands.count > 1)
        return FAIL(err, "'%s' is one file too many: a pyramid shows one map or world",
                    options->operands.items[1]);
    if (!strcmp(folder, "-") ||
        (file_exists(&disk_files, folder) && !file_is_folder(&disk_files, folder)))
        return FAIL(err, "%s: a pyramid is many files, so -o must name a folder", folder);
    return true;
}

static bool load(struct pyramid_run *run, struct error *err)
{
    const char *input = run->options->operands.items[0];
    run->session = options_new_session(run->options, NULL);
    if (!session_load(run->session, input, err))
        return false;
    options_audit_selectors(run->options, &run->session->world, 1);
    run->scene = session_scene(run->session, err);
    image_store_trim(run->session->images);
    run->overwrite_rule =
        overwrite_rule_new(&run->arena, run->options->files, file_looks_like_image);
    overwrite_rule_add_session(run->overwrite_rule, run->session, input);
    return run->scene;
}

static bool make_request(struct pyramid_run *run, struct error *err)
{
    const struct options *options = run->options;
    struct pyramid_options wish = options->pyramid;
    struct position size = run->scene->size;
    run->request = (struct pyramid_request){
        .folder = options->output,
        .encoding = options->encoding,
        .takes_overview = options->shard.number <= 1,
        .context = run,
        .takes_part = options->shard.count > 1 ? takes_part : NULL,
        .may_change = may_change,
    };
    run->request.encoding.progress = progress_bar;
    int64_t max_pixels = options->encoding.max_pixels;
    if (max_pixels && size.x > max_pixels / size.y)
        return FAIL(err,
                    "%s: the picture would be %" PRId64 " x %" PRId64 ", past the limit of %" PRId64
                    " pixels; shrink it with --scale or --size, or raise --max-pixels",
                    options->output, size.x, size.y, max_pixels);
    return pyramid_levels_init(&run->request.levels, size,
                               wish.web_tile_side ? wish.web_tile_side : USUAL_WEB_TILE_SIDE,
                               wish.first_zoom, wish.limits_zoom ? wish.last_zoom : MAX_ZOOM,
                               err) ||
           FAIL_IN(err, "%s", run->session->world->path);
}

static enum authorship judge_page(const void *context, const char *path)
{
    (void)context;
    return viewer_examine(path).is_intact ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

/* An optimiser strips a piece's mark, but keeps its size and leaves it in our folder. */
static enum authorship judge_web_tile(const void *context, const char *path)
{
    const struct pyramid_run *run = context;
    uint64_t fingerprint;
    if (web_tile_file_read_mark(path, &fingerprint))
        return AUTHORSHIP_OURS;
    bool fits = web_tile_file_has_side(path, run->request.levels.web_tile_side) ||
                web_tile_file_has_side(path, run->old_viewer.web_tile_side);
    return fits && run->folder_is_ours ? AUTHORSHIP_UNMARKED : AUTHORSHIP_FOREIGN;
}

/* Every shard checks every file, so all refuse or none does. */
static bool check_folder(struct pyramid_run *run, const char *page, struct error *err)
{
    const struct pyramid_request *request = &run->request;
    run->old_viewer = viewer_examine(page);
    bool allowed = overwrite_allows_kind(run->overwrite_rule, page,
                                         (struct output_kind){judge_page, NULL}, err);
    if (!allowed || !folder_list(request, &run->found, err))
        return false;
    run->folder_is_ours =
        run->old_viewer.is_intact || folder_has_own_web_tile(request->folder, &run->found);
    for (size_t i = 0; allowed && i < run->found.web_tiles.count; i++) {
        struct web_tile web_tile = web_tile_of_key(run->found.web_tiles.items[i]);
        if (!web_tile_is_wanted(&request->levels, web_tile))
            continue;
        struct arena scratch = {0};
        allowed = overwrite_allows_kind(run->overwrite_rule,
                                        web_tile_path(&scratch, request->folder, web_tile),
                                        (struct output_kind){judge_web_tile, run}, err);
        arena_free(&scratch);
    }
    return allowed;
}

/* A link is replaced, not followed, so that nothing outside the folder is written. */
static bool write_page(const struct pyramid_run *run, const char *page, struct error *err)
{
    bool is_link = file_has_type(&disk_files, page, KEEP_LINK, FILE_LINK);
    if (is_link && !system_remove_file(page))
        return FAIL(err, "%s: cannot replace this link: %s", page, strerror(errno));
    struct viewer viewer = {run->session, run->scene, &run->request.levels, &run->present};
    return viewer_write(&viewer, page, err);
}

static bool write_folder(struct pyramid_run *run, struct error *err)
{
    const struct pyramid_request *request = &run->request;
    const char *page = path_join(&run->arena, request->folder, "index.html");
    if (!check_folder(run, page, err))
        return false;
    if (!folder_remove_links(request, &run->found, err))
        return false;
    if (!pyramid_write(run->scene, request, &run->present, err))
        return false;
    if (request->takes_overview && !write_page(run, page, err))
        return false;
    return folder_remove_stale(request, &run->found, &run->present, &warning_printer, err);
}

static enum outcome run_pyramid(const struct options *options, struct error *err)
{
    struct pyramid_run run = {.options = options};
    bool done = check_operands(options, err) && load(&run, err) && make_request(&run, err) &&
                write_folder(&run, err);
    free(run.found.web_tiles.items);
    free(run.found.links.items);
    free(run.present.items);
    scene_free(run.scene);
    session_free(run.session);
    arena_free(&run.arena);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static OPTION_SETTER(set_web_tile_size)
{
    int64_t *side = &options->pyramid.web_tile_side;
    return (parse_integer(value, MIN_WEB_TILE_SIDE, MAX_WEB_TILE_SIDE, side, err) &&
            *side % 2 == 0) ||
           FAIL(err, "an even number from %d to %d", MIN_WEB_TILE_SIDE, MAX_WEB_TILE_SIDE);
}

static OPTION_SETTER(set_zoom)
{
    int64_t levels[2];
    size_t count = strchr(value, '-') ? 2 : 1;
    if (!parse_integers(value, '-', levels, count) || levels[0] < 0 ||
        levels[0] > levels[count - 1] || levels[0] > MAX_ZOOM)
        return FAIL(err, "a level or a rising range, such as 3 or 0-4, starting at %d at most",
                    MAX_ZOOM);
    options->pyramid.limits_zoom = true;
    options->pyramid.first_zoom = (int)levels[0];
    options->pyramid.last_zoom = (int)min64(levels[count - 1], MAX_ZOOM);
    return true;
}

static const struct option_group pyramid_group = {
    "Pyramid",
    (const struct option_spec[]){
        {"output", 'o', TEXT("DIR", output, "the folder for the pieces and index.html")},
        {"piece-size", 0, OPTION("N", set_web_tile_size, "a piece's side in pixels (default 256)")},
        {"zoom", 0, OPTION("A-B", set_zoom, "only these levels; 0 is one piece")},
        {"compression", 0,
         OPTION("MODE", option_set_compression, "fast (default) or small; both are lossless"),
         .choices = compression_names},
        {"shard", 0, OPTION("K/N", option_set_shard, "only the K-th of N stable parts")},
        {0},
    },
};

const struct command pyramid_command = {
    "pyramid",
    "Make a zoomable web map that opens from a folder.",
    "  tmrender pyramid map.tmx -o web\n"
    "  tmrender pyramid land.world --hide-shapes --compression small -o web\n"
    "  tmrender pyramid land.world --shard 1/4 -o web\n",
    "  tmrender pyramid [OPTIONS] INPUT -o DIR\n"
    "\n"
    "It writes DIR/{z}/{x}/{y}.png and the viewer, DIR/index.html. A second run\n"
    "rewrites only the pieces that have changed, and removes its own stale ones.\n",
    {&pyramid_group},
    run_pyramid,
};
