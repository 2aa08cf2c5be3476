#include "webmap/map_folder.h"

#include "files/path.h"
#include "raster/kept_indexes.h"
#include "webmap/slice_files.h"
#include "webmap/tiles/web_tile_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct map_run {
    const struct map_folder *folder;
    const struct session *session;
    struct arena arena;
    bool is_new; /* The folder was not there, so nothing in it is stale. */
    struct old_page old_page;
    struct pyramid_levels levels;
    struct map_thumbnail *thumbnail; /* Only a site has them. */
    /* These have an item for each slice that has a scene. */
    LIST(struct slice_files) slices;
    struct page_layer *layers;
    size_t slices_done;
};

bool check_for_folder_links(const char *base, const char *below, struct error *err)
{
    struct arena scratch = {0};
    bool sound = true;
    for (size_t end = 0; sound && below[end]; end += below[end] == '/') {
        end += strcspn(below + end, "/");
        const char *path = path_join(&scratch, base, arena_substring(&scratch, below, end));
        if (file_has_type(&disk_files, path, KEEP_LINK, FILE_LINK))
            sound = FAIL(err, "%s: " SYMLINK_REFUSAL, path);
    }
    arena_free(&scratch);
    return sound;
}

static const char *thumbnail_path(struct arena *arena, const char *folder, enum image_format format)
{
    return path_join(arena, folder,
                     arena_format(arena, THUMBNAIL_STEM ".%s", web_tile_extension(format)));
}

static void note_progress(void *context, double fraction)
{
    const struct map_run *run = context;
    progress_note(run->folder->encoding.progress,
                  ((double)run->slices_done + fraction) / (double)run->slices.count);
}

static bool check_kept_palette(const struct scene *scene, const struct encode_options *encoding,
                               bool is_bottom_slice, struct error *err)
{
    const struct kept_palette *kept = scene->kept;
    if (!kept)
        return true;
    if (encoding->format != FORMAT_PNG)
        return FAIL(err, "only PNG pieces can keep a palette");
    if (!is_bottom_slice && alpha_of(kept->map.colors[kept->empty_index]))
        return FAIL(err, "%s needs a transparent entry in the palette that is kept",
                    setting_name(SETTING_TOGGLE_LAYER));
    return scene_check_indexes(scene, encoding, err);
}

/* A JPEG has no transparency, so only the bottom slice can be one. */
static bool add_slice(struct map_run *run, const struct slice *slice, struct error *err)
{
    const struct map_folder *folder = run->folder;
    size_t number = run->slices.count;
    struct encode_options encoding = folder->encoding;
    encoding.progress = (struct progress){note_progress, run};
    if (number && encoding.format == FORMAT_JPEG)
        encoding.format = FORMAT_PNG;
    struct scene_request request = session_request(run->session);
    request.options = slice->options;
    request.options.shows_indexes = true;
    struct scene *scene = scene_for_format(&request, encoding.format, err);
    if (!scene)
        return false;
    const char *below = number ? arena_format(&run->arena, LAYERS_NAME "/%zu/", number) : "";
    run->layers[number] =
        (struct page_layer){.slice = slice, .folder = below, .format = encoding.format};
    struct slice_files files = {
        .scene = scene,
        .request = {.folder = number ? path_join(&run->arena, folder->path, below) : folder->path,
                    .encoding = encoding,
                    .shard = folder->shard,
                    .overwrite_rule = folder->output->overwrite_rule,
                    .tally = folder->output->tally},
        .layer = &run->layers[number],
    };
    ARENA_APPEND(&run->arena, run->slices, files);
    if (!check_kept_palette(scene, &encoding, number == 0, err))
        return FAIL_IN(err, "%s", request.world.path);
    return true;
}

static bool choose_levels(struct map_run *run, struct position size, struct error *err)
{
    const struct map_folder *folder = run->folder;
    const struct pyramid_options *wish = folder->options;
    int64_t max_pixels = folder->encoding.max_pixels;
    if (max_pixels && size.x > max_pixels / size.y)
        return FAIL_AS(err, ERROR_TOO_MANY_PIXELS,
                       "%s: the picture would be %" PRId64 " x %" PRId64
                       ", past the limit of %" PRId64 " pixels",
                       folder->path, size.x, size.y, max_pixels);
    int64_t side = wish->web_tile_side ? wish->web_tile_side : USUAL_WEB_TILE_SIDE;
    int last_zoom = wish->limits_zoom ? wish->last_zoom : MAX_ZOOM;
    int first_zoom = wish->first_zoom;
    /* The maps of a site have all sizes, so a small one keeps its top level. */
    if (folder->site)
        first_zoom = (int)min64(first_zoom, pyramid_top_zoom(size, side));
    if (!pyramid_levels_init(&run->levels, size, side, first_zoom, last_zoom, err))
        return FAIL_IN(err, "%s", run->session->world->path);
    return true;
}

static bool prepare(struct map_run *run, struct error *err)
{
    slice_list slices = {0};
    if (!slices_cut(&run->arena, run->session, &slices, err))
        return false;
    run->layers = arena_allocate(&run->arena, slices.count, sizeof *run->layers);
    for (size_t i = 0; i < slices.count; i++)
        if (!add_slice(run, &slices.items[i], err))
            return false;
    image_store_trim(run->session->images);
    if (!choose_levels(run, run->slices.items[0].scene->view.size, err))
        return false;
    if (run->folder->site)
        run->thumbnail = map_thumbnail_new(&run->levels);
    for (size_t i = 0; i < slices.count; i++) {
        run->slices.items[i].request.levels = run->levels;
        run->slices.items[i].request.thumbnail =
            slices.items[i].starts_shown ? run->thumbnail : NULL;
    }
    return true;
}

static enum authorship judge_thumbnail(const void *context, const char *path)
{
    const struct map_run *run = context;
    if (web_tile_file_is_intact(path))
        return AUTHORSHIP_OURS;
    bool was_ours =
        web_tile_file_shows(path, run->folder->encoding.format, run->old_page.thumbnail_hash);
    return was_ours ? AUTHORSHIP_UNMARKED : AUTHORSHIP_FOREIGN;
}

static bool has_markers_file(const struct map_run *run)
{
    return run->session->options.selection.markers.count > 0;
}

static bool check_folder(struct map_run *run, struct error *err)
{
    const struct map_folder *folder = run->folder;
    struct arena *arena = &run->arena;
    run->is_new = !file_exists(&disk_files, folder->path);
    run->old_page = old_page_read(arena, folder->path);
    if (!own_file_check(folder->output, path_join(arena, folder->path, PAGE_NAME), err))
        return false;
    if (has_markers_file(run) &&
        !own_file_check(folder->output, path_join(arena, folder->path, MARKERS_NAME), err))
        return false;
    const char *thumbnail = thumbnail_path(arena, folder->path, folder->encoding.format);
    struct output_kind kind = {judge_thumbnail, run};
    if (run->thumbnail &&
        !overwrite_allows_kind(folder->output->overwrite_rule, thumbnail, kind, err))
        return false;
    for (size_t i = 0; i < run->slices.count; i++) {
        run->slices.items[i].request.is_new = run->is_new;
        if (!check_for_folder_links(folder->path, run->layers[i].folder, err))
            return false;
        if (!slice_files_check(&run->slices.items[i], &run->old_page, err))
            return false;
    }
    return true;
}

static bool write_thumbnail(struct map_run *run, uint32_t *hash, struct error *err)
{
    const struct map_folder *folder = run->folder;
    const char *path = thumbnail_path(&run->arena, folder->path, folder->encoding.format);
    struct bytes file = {0};
    bool done = map_thumbnail_encode(run->thumbnail, &folder->encoding, &file, hash, err);
    if (done)
        done = output_save(folder->output, path, &file, err);
    free(file.items);
    return done;
}

static const char *page_title(const struct map_run *run)
{
    const struct map_folder *folder = run->folder;
    if (folder->site)
        return path_name(folder->place_index->folder);
    return folder->options->title ? folder->options->title : path_name(run->session->world->path);
}

static bool write_page_and_its_files(struct map_run *run, struct error *err)
{
    const struct map_folder *folder = run->folder;
    struct map_page page = {.title = page_title(run),
                            .site = folder->site,
                            .session = run->session,
                            .place_index = folder->place_index,
                            .view = &run->slices.items[0].scene->view,
                            .levels = &run->levels,
                            .layers = run->layers,
                            .layer_count = run->slices.count};
    if (run->thumbnail && !write_thumbnail(run, &page.thumbnail_hash, err))
        return false;
    if (has_markers_file(run)) {
        struct byte_sink markers = {0};
        markers_write_geojson(&markers, folder->place_index);
        if (!own_file_save(folder->output, path_join(&run->arena, folder->path, MARKERS_NAME),
                           &markers, err))
            return false;
    }
    struct byte_sink text = {0};
    map_page_write(&text, &page);
    return own_file_save(folder->output, path_join(&run->arena, folder->path, PAGE_NAME), &text,
                         err);
}

/* What a folder is to have, besides its page and the web tiles of its first slice. */
struct kept_files {
    size_t slice_count;
    bool has_markers;
    const char *thumbnail; /* It may be NULL. */
};

static bool remove_old_slices(struct arena *arena, const struct output_context *output,
                              const char *folder, size_t kept_count, struct error *err)
{
    const char *layers = path_join(arena, folder, LAYERS_NAME);
    if (!file_has_type(&disk_files, layers, KEEP_LINK, FILE_FOLDER))
        return true;
    for (const char **name = file_list_folder(arena, &disk_files, layers); *name; name++) {
        int64_t number = folder_number(arena, *name, INT64_MAX);
        const char *path = path_join(arena, layers, *name);
        if (number < max64((int64_t)kept_count, 1) ||
            !file_has_type(&disk_files, path, KEEP_LINK, FILE_FOLDER))
            continue;
        if (!tile_folder_clear(path, output->overwrite_rule, output->warnings, err))
            return false;
        system_remove_folder(path);
    }
    if (kept_count <= 1)
        system_remove_folder(layers);
    return true;
}

static bool remove_all_but(struct arena *arena, const struct output_context *output,
                           const char *folder, struct kept_files kept, struct error *err)
{
    for (size_t i = 0; i < WEB_TILE_FORMAT_COUNT; i++) {
        const char *path = thumbnail_path(arena, folder, web_tile_formats[i]);
        if (kept.thumbnail && !strcmp(path, kept.thumbnail))
            continue;
        if (web_tile_file_is_intact(path) && !output_remove(output, path, err))
            return false;
    }
    if (!kept.has_markers && !own_file_remove(output, path_join(arena, folder, MARKERS_NAME), err))
        return false;
    return remove_old_slices(arena, output, folder, kept.slice_count, err);
}

static bool remove_stale(struct map_run *run, struct error *err)
{
    const struct map_folder *folder = run->folder;
    for (size_t i = 0; i < run->slices.count; i++) {
        const struct slice_files *slice = &run->slices.items[i];
        if (!tile_folder_remove_stale(&slice->request, &slice->found, &slice->layer->tiles,
                                      folder->output->warnings, err))
            return false;
        /* A slice that is now empty has no folder. */
        if (i && folder->shard.count <= 1 && system_remove_folder(slice->request.folder))
            system_remove_folder(path_join(&run->arena, folder->path, LAYERS_NAME));
    }
    if (folder->shard.number > 1)
        return true;
    struct kept_files kept = {.slice_count = run->slices.count,
                              .has_markers = has_markers_file(run)};
    if (run->thumbnail)
        kept.thumbnail = thumbnail_path(&run->arena, folder->path, folder->encoding.format);
    return remove_all_but(&run->arena, folder->output, folder->path, kept, err);
}

/* The old page keeps its tiles until the new one is in place. */
static bool write_folder(struct map_run *run, struct error *err)
{
    if (!prepare(run, err))
        return false;
    if (!check_folder(run, err))
        return false;
    for (; run->slices_done < run->slices.count; run->slices_done++)
        if (!slice_files_write(&run->slices.items[run->slices_done], err))
            return false;
    if (run->folder->shard.number <= 1 && !write_page_and_its_files(run, err))
        return false;
    return run->is_new ? true : remove_stale(run, err);
}

bool map_folder_write(const struct map_folder *folder, const struct session *session,
                      struct error *err)
{
    struct map_run run = {.folder = folder, .session = session};
    bool done = write_folder(&run, err);
    for (size_t i = 0; i < run.slices.count; i++)
        slice_files_free(&run.slices.items[i]);
    map_thumbnail_free(run.thumbnail);
    arena_free(&run.arena);
    return done;
}

/* The page goes last, since it is how an interrupted removal is found again. */
bool map_folder_clear(const struct output_context *output, const char *path, struct error *err)
{
    struct arena scratch = {0};
    bool done = tile_folder_clear(path, output->overwrite_rule, output->warnings, err);
    if (done)
        done = remove_all_but(&scratch, output, path, (struct kept_files){0}, err);
    if (done)
        done = own_file_remove(output, path_join(&scratch, path, PAGE_NAME), err);
    arena_free(&scratch);
    return done;
}
