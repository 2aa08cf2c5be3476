#include "webmap/pyramid_folder.h"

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
    const struct pyramid_folder *folder;
    const struct session *session;
    const struct scene *scene;
    struct arena arena;
    struct pyramid_request request;
    struct folder_listing found;
    struct found_viewer old_viewer;
    bool folder_is_ours; /* it has our viewer, or a web tile of ours */
    web_tile_keys present;
};

static bool takes_part(const void *context, uint64_t key)
{
    const struct pyramid_folder *folder = context;
    return shard_takes(folder->shard, key);
}

static bool may_change(const void *context, const char *path, struct error *err)
{
    const struct pyramid_folder *folder = context;
    return overwrite_allows_name(folder->overwrite_rule, path, err);
}

static bool make_request(struct pyramid_run *run, struct error *err)
{
    const struct pyramid_folder *folder = run->folder;
    const struct pyramid_options *wish = &folder->options;
    struct position size = run->scene->view.size;
    run->request = (struct pyramid_request){
        .folder = folder->path,
        .encoding = folder->encoding,
        .takes_overview = folder->shard.number <= 1,
        .context = folder,
        .takes_part = folder->shard.count > 1 ? takes_part : NULL,
        .may_change = may_change,
    };
    int64_t max_pixels = folder->encoding.max_pixels;
    if (max_pixels && size.x > max_pixels / size.y)
        return FAIL_AS(err, ERROR_TOO_MANY_PIXELS,
                       "%s: the picture would be %" PRId64 " x %" PRId64
                       ", past the limit of %" PRId64 " pixels",
                       folder->path, size.x, size.y, max_pixels);
    int64_t side = wish->web_tile_side ? wish->web_tile_side : USUAL_WEB_TILE_SIDE;
    int last_zoom = wish->limits_zoom ? wish->last_zoom : MAX_ZOOM;
    if (!pyramid_levels_init(&run->request.levels, size, side, wish->first_zoom, last_zoom, err))
        return FAIL_IN(err, "%s", run->session->world->path);
    return true;
}

static enum authorship judge_page(const void *context, const char *path)
{
    (void)context;
    return viewer_examine(path).is_intact ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

/* An optimiser strips a web tile's mark, but keeps its size and leaves it in our folder. */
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
    const struct overwrite_rule *rule = run->folder->overwrite_rule;
    if (!overwrite_allows_kind(rule, page, (struct output_kind){judge_page, NULL}, err))
        return false;
    if (!folder_list(request, &run->found, err))
        return false;
    run->folder_is_ours =
        run->old_viewer.is_intact || folder_has_own_web_tile(request->folder, &run->found);
    bool allowed = true;
    for (size_t i = 0; allowed && i < run->found.web_tiles.count; i++) {
        struct web_tile web_tile = web_tile_of_key(run->found.web_tiles.items[i]);
        if (!web_tile_is_wanted(&request->levels, web_tile))
            continue;
        struct arena scratch = {0};
        const char *path = web_tile_path(&scratch, request->folder, web_tile);
        allowed = overwrite_allows_kind(rule, path, (struct output_kind){judge_web_tile, run}, err);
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
    return folder_remove_stale(request, &run->found, &run->present, run->session->options.warnings,
                               err);
}

bool pyramid_folder_write(const struct pyramid_folder *folder, const struct session *session,
                          struct error *err)
{
    struct scene *scene = session_scene(session, err);
    if (!scene)
        return false;
    image_store_trim(session->images);
    struct pyramid_run run = {.folder = folder, .session = session, .scene = scene};
    bool done = make_request(&run, err);
    if (done)
        done = write_folder(&run, err);
    free(run.found.web_tiles.items);
    free(run.found.links.items);
    free(run.present.items);
    arena_free(&run.arena);
    scene_free(scene);
    return done;
}
