#include "webmap/map_folder.h"

#include "base/names.h"
#include "files/output_file.h"
#include "files/path.h"
#include "raster/kept_indexes.h"
#include "webmap/pieces/pyramid.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* These lie in each map's folder, beside its page and the folders of its zoom levels. */
#define MARKERS_NAME "markers.geojson"
#define THUMBNAIL_STEM "thumbnail"
#define SLICES_NAME "layers" /* It has a numbered folder for each slice but the first. */

#define SYMLINK_REFUSAL "refusing to write pieces through a symlink; remove it"

static bool file_holds(const char *path, const struct bytes *content)
{
    char *old = allocate_unset(content->count + 1, 1);
    ptrdiff_t size = file_read_start(&disk_files, path, old, content->count + 1);
    bool holds = size == (ptrdiff_t)content->count && !memcmp(old, content->items, content->count);
    free(old);
    return holds;
}

/* Removes a symbolic link, and not the file that it leads to. */
static bool output_remove_link(const char *path, struct error *err)
{
    if (!system_remove_file(path) && errno != ENOENT)
        return FAIL(err, "%s: cannot remove this link: %s", path, strerror(errno));
    return true;
}

/* Writes the bytes unless the file holds them already. */
static bool output_save(const struct output_context *output, const char *path,
                        const struct bytes *content, struct error *err)
{
    struct file_status status;
    bool exists = file_get_status(&disk_files, path, KEEP_LINK, &status);
    if (exists && status.type == FILE_REGULAR && file_holds(path, content)) {
        tally_kept(output->tally, 1);
        return true;
    }
    if (exists && status.type == FILE_LINK && !output_remove_link(path, err))
        return false;
    if (!output_file_save(path, content->items, content->count, err))
        return false;
    tally_written(output->tally, (int64_t)content->count);
    return true;
}

bool output_save_text(const struct output_context *output, const char *path, struct byte_sink *text,
                      enum seal_syntax syntax, struct error *err)
{
    seal_text(text, syntax);
    bool saved = output_save(output, path, &text->held, err);
    free(text->held.items);
    return saved;
}

/* Something in a map's folder that has a name that we would give, whoever made it. */
struct map_file {
    const char *path;
    enum map_file_kind { MAP_MARKERS, MAP_THUMBNAIL, MAP_PIECE, MAP_SUBFOLDER } kind;
    bool is_link;
    enum image_format format; /* A thumbnail and a piece have one. */
    size_t slice;
    struct piece piece; /* For a subfolder, it is the first piece that would lie there. */
};

/* Returns false to end the walk. */
typedef bool (*map_file_visitor)(void *context, const struct map_file *file);

/* Which folder of a map a name lies in. The path of a piece is [layers/SLICE/]ZOOM/X/Y.png. */
enum depth { IN_MAP, IN_SLICES, IN_SLICE, IN_ZOOM, IN_COLUMN };

/* Reads a number below `end`, if it is written as we would write it. */
static bool read_number(struct arena *arena, const char *name, int64_t end, int64_t *number)
{
    *number = strtoll(name, NULL, 10);
    return *number >= 0 && *number < end && !strcmp(name, arena_format(arena, "%" PRId64, *number));
}

static bool is_thumbnail_name(struct arena *arena, const char *name, enum image_format *format)
{
    return piece_format_find(path_extension(name), format) &&
           !strcmp(path_stem(arena, name), THUMBNAIL_STEM);
}

/* Adds to `file` what the name says of it, and gives the depth inside it if it is a subfolder.
 * Returns false if we would not give that name at this depth. */
static bool read_name(struct arena *arena, const char *name, enum depth depth,
                      struct map_file *file, enum depth *inner)
{
    int64_t number;
    if (depth == IN_COLUMN) {
        file->kind = MAP_PIECE;
        return piece_format_find(path_extension(name), &file->format) &&
               read_number(arena, path_stem(arena, name), 1 << MAX_ZOOM, &file->piece.y);
    }
    if (depth == IN_ZOOM) {
        *inner = IN_COLUMN;
        return read_number(arena, name, 1 << MAX_ZOOM, &file->piece.x);
    }
    if (depth == IN_SLICES) {
        *inner = IN_SLICE;
        bool is_slice = read_number(arena, name, INT32_MAX, &number) && number > 0;
        file->slice = (size_t)number;
        return is_slice;
    }
    if (read_number(arena, name, MAX_ZOOM + 1, &number)) {
        *inner = IN_ZOOM;
        file->piece.zoom = (int)number;
        return true;
    }
    if (depth == IN_SLICE)
        return false;
    if (!strcmp(name, SLICES_NAME)) {
        *inner = IN_SLICES;
        file->slice = 1;
        return true;
    }
    file->kind = strcmp(name, MARKERS_NAME) ? MAP_THUMBNAIL : MAP_MARKERS;
    return file->kind == MAP_MARKERS || is_thumbnail_name(arena, name, &file->format);
}

static bool walk_folder(const struct map_file *folder, enum depth depth, map_file_visitor visit,
                        void *context)
{
    struct arena arena = {0};
    bool goes_on = true;
    const char **names = file_list_folder(&arena, &disk_files, folder->path);
    for (const char **name = names; goes_on && *name; name++) {
        struct map_file file = *folder;
        file.path = path_join(&arena, folder->path, *name);
        if (system_remove_if_left_behind(file.path))
            continue;
        enum depth inner = depth;
        struct file_status status;
        if (!read_name(&arena, *name, depth, &file, &inner) ||
            !file_get_status(&disk_files, file.path, KEEP_LINK, &status))
            continue;
        file.is_link = status.type == FILE_LINK;
        if (file.kind == MAP_SUBFOLDER && status.type == FILE_FOLDER)
            goes_on = walk_folder(&file, inner, visit, context) && visit(context, &file);
        else if (file.is_link || (file.kind != MAP_SUBFOLDER && status.type == FILE_REGULAR))
            goes_on = visit(context, &file);
    }
    arena_free(&arena);
    return goes_on;
}

/* Visits all such files but the page, and each subfolder after its files. It follows no link,
 * and clears away what a killed run left. Returns false if the visitor did. */
static bool map_files_walk(const char *folder, map_file_visitor visit, void *context)
{
    struct map_file top = {.path = folder, .kind = MAP_SUBFOLDER};
    return walk_folder(&top, IN_MAP, visit, context);
}

bool map_folder_reserves(const char *name)
{
    static const char *const names[] = {PAGE_NAME, MARKERS_NAME, SLICES_NAME};
    struct arena scratch = {0};
    enum image_format format;
    bool is_reserved =
        is_thumbnail_name(&scratch, name, &format) || name_is_among(name, names, COUNT_OF(names));
    arena_free(&scratch);
    return is_reserved;
}

/* With only `folder`, `path` and `err` set, it stands for a map that wants no file. */
struct map_run {
    const struct map_folder *folder;
    const char *path;
    const struct session *session;
    struct error *err;
    struct arena arena;
    slice_list slices;
    struct pyramid_levels levels;
    struct map_thumbnail *thumbnail; /* Only a site has them. */
    bool has_markers_file;
    bool is_new; /* The folder was not there, so nothing in it is stale. */
    bool has_links, has_stale_files;
    size_t slices_done;
};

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
static bool build_scene(struct map_run *run, size_t number)
{
    struct slice *slice = &run->slices.items[number];
    struct encode_options encoding = run->folder->encoding;
    if (number && encoding.format == FORMAT_JPEG)
        encoding.format = FORMAT_PNG;
    slice->format = encoding.format;
    slice->folder = number ? arena_format(&run->arena, SLICES_NAME "/%zu/", number) : "";
    struct scene_request request = session_request(run->session);
    request.options = slice->options;
    request.options.shows_indexes = true;
    slice->scene = scene_for_format(&request, slice->format, run->err);
    if (!slice->scene)
        return false;
    if (!check_kept_palette(slice->scene, &encoding, number == 0, run->err))
        return FAIL_IN(run->err, "%s", request.world.path);
    return true;
}

static bool choose_levels(struct map_run *run, struct position size, struct error *err)
{
    const struct map_folder *folder = run->folder;
    const struct pyramid_options *options = folder->options;
    int64_t max_pixels = folder->encoding.max_pixels;
    if (max_pixels && size.x > max_pixels / size.y)
        return FAIL_AS(err, ERROR_TOO_MANY_PIXELS,
                       "%s: the picture would be %" PRId64 " x %" PRId64
                       ", past the limit of %" PRId64 " pixels",
                       run->path, size.x, size.y, max_pixels);
    int64_t side = options->piece_side ? options->piece_side : USUAL_PIECE_SIDE;
    int last_zoom = options->limits_zoom ? options->last_zoom : MAX_ZOOM;
    /* The maps of a site have all sizes, so a small one keeps its top level. */
    if (!pyramid_levels_init(&run->levels, size, side, options->first_zoom, last_zoom,
                             folder->site != NULL, err))
        return FAIL_IN(err, "%s", run->session->world->path);
    return true;
}

static bool prepare(struct map_run *run)
{
    if (!slices_cut(&run->arena, run->session, &run->slices, run->err))
        return false;
    for (size_t i = 0; i < run->slices.count; i++)
        if (!build_scene(run, i))
            return false;
    image_store_trim(run->session->images);
    if (!choose_levels(run, run->slices.items[0].scene->view.size, run->err))
        return false;
    if (run->folder->site)
        run->thumbnail = map_thumbnail_new(&run->arena, &run->levels);
    run->has_markers_file = run->session->options.selection.markers.count > 0;
    return true;
}

/* Whether this run or another shard may write there. An empty piece turns out to have no file. */
static bool is_wanted(const struct map_run *run, const struct map_file *file)
{
    if (file->kind == MAP_MARKERS)
        return run->has_markers_file;
    if (file->kind == MAP_THUMBNAIL)
        return run->thumbnail && file->format == run->folder->encoding.format;
    if (file->slice >= run->slices.count || !piece_is_wanted(&run->levels, file->piece))
        return false;
    return file->kind == MAP_SUBFOLDER || file->format == run->slices.items[file->slice].format;
}

static bool is_this_shards(const struct map_run *run, const struct map_file *file)
{
    if (file->kind == MAP_PIECE)
        return pyramid_shard_takes(&run->levels, run->folder->shard, file->piece);
    return run->folder->shard.number <= 1;
}

static bool may_replace(const struct map_run *run, const char *path)
{
    return overwrite_allows(run->folder->output.overwrite_rule, path, OVERWRITE_OURS, run->err);
}

static bool check_file(void *context, const struct map_file *file)
{
    struct map_run *run = context;
    run->has_links |= file->is_link;
    if (!is_wanted(run, file))
        return true;
    if (file->kind != MAP_SUBFOLDER)
        return may_replace(run, file->path);
    return file->is_link ? FAIL(run->err, "%s: " SYMLINK_REFUSAL, file->path) : true;
}

/* Fails if a folder on the way from `base` to `below` is a link, since that could lead anywhere. */
static bool check_for_folder_links(struct map_run *run, const char *base, const char *below)
{
    for (size_t end = 0; below[end]; end += below[end] == '/') {
        end += strcspn(below + end, "/");
        const char *path = path_join(&run->arena, base, arena_substring(&run->arena, below, end));
        if (file_has_type(&disk_files, path, KEEP_LINK, FILE_LINK))
            return FAIL(run->err, "%s: " SYMLINK_REFUSAL, path);
    }
    return true;
}

/* Every shard checks every file, so all refuse or none does. */
static bool check_folder(struct map_run *run)
{
    if (!check_for_folder_links(run, run->folder->top, run->folder->place_index->folder))
        return false;
    run->is_new = !file_exists(&disk_files, run->path);
    if (run->is_new)
        return true;
    for (size_t i = 0; i < run->slices.count; i++)
        if (!check_for_folder_links(run, run->path, run->slices.items[i].folder))
            return false;
    if (!may_replace(run, path_join(&run->arena, run->path, PAGE_NAME)))
        return false;
    return map_files_walk(run->path, check_file, run);
}

static bool remove_stale_file(struct map_run *run, const char *path)
{
    const struct output_context *output = &run->folder->output;
    run->has_stale_files = true;
    return overwrite_remove_stale(output->overwrite_rule, path, output->warnings, run->err);
}

/* Some tools make links of equal files. Each piece must get a file of its own again, so that none
 * changes with another, and none is written outside the folder. */
static bool remove_link(void *context, const struct map_file *file)
{
    struct map_run *run = context;
    if (!file->is_link || file->kind != MAP_PIECE || !is_this_shards(run, file))
        return true;
    if (is_wanted(run, file) || !file_exists(&disk_files, file->path)) {
        run->has_stale_files = true;
        return output_remove_link(file->path, run->err);
    }
    return remove_stale_file(run, file->path);
}

static bool remove_if_stale(void *context, const struct map_file *file)
{
    struct map_run *run = context;
    if (file->kind == MAP_SUBFOLDER) {
        /* It goes if it has become empty, unless another shard might be about to write there. */
        if (run->has_stale_files && !file->is_link && run->folder->shard.count <= 1)
            system_remove_folder(file->path);
        return true;
    }
    bool is_current = is_wanted(run, file);
    if (is_current && file->kind == MAP_PIECE)
        is_current = listed_pieces_have(&run->slices.items[file->slice].pieces, file->piece);
    if (is_current || !is_this_shards(run, file))
        return true;
    /* A user may keep a thumbnail.png or markers.geojson of their own where we need none. */
    if (file->kind != MAP_PIECE && file_authorship(file->path) != AUTHOR_TMRENDER)
        return true;
    return remove_stale_file(run, file->path);
}

static bool write_pieces(struct map_run *run, struct slice *slice)
{
    const struct map_folder *folder = run->folder;
    struct pyramid_request request = {
        .levels = run->levels,
        .folder = slice->folder[0] ? path_join(&run->arena, run->path, slice->folder) : run->path,
        .encoding = folder->encoding,
        .shard = folder->shard,
        .tally = folder->output.tally,
        .thumbnail = slice->starts_shown ? run->thumbnail : NULL,
        .is_new = run->is_new,
    };
    request.encoding.format = slice->format;
    request.encoding.progress = (struct progress){note_progress, run};
    return pyramid_write(slice->scene, &request, &slice->pieces, run->err);
}

static bool write_thumbnail(struct map_run *run)
{
    const struct map_folder *folder = run->folder;
    const char *name =
        arena_format(&run->arena, THUMBNAIL_STEM ".%s", piece_extension(folder->encoding.format));
    struct bytes file = {0};
    bool done = map_thumbnail_encode(run->thumbnail, &folder->encoding, &file, run->err);
    if (done)
        done =
            output_save(&folder->output, path_join(&run->arena, run->path, name), &file, run->err);
    free(file.items);
    return done;
}

static bool write_page_and_its_files(struct map_run *run)
{
    const struct map_folder *folder = run->folder;
    if (run->thumbnail && !write_thumbnail(run))
        return false;
    if (run->has_markers_file) {
        struct byte_sink markers = {0};
        markers_write_geojson(&markers, folder->place_index);
        if (!output_save_text(&folder->output, path_join(&run->arena, run->path, MARKERS_NAME),
                              &markers, SEAL_IN_JSON, run->err))
            return false;
    }
    const char *title =
        folder->site ? path_name(folder->place_index->folder) : folder->options->title;
    struct map_page page = {.title = title ? title : path_name(run->session->world->path),
                            .site = folder->site,
                            .session = run->session,
                            .place_index = folder->place_index,
                            .levels = &run->levels,
                            .slices = &run->slices};
    struct byte_sink text = {0};
    map_page_write(&text, &page);
    const char *path = path_join(&run->arena, run->path, PAGE_NAME);
    return output_save_text(&folder->output, path, &text, SEAL_IN_MARKUP, run->err);
}

/* The old page keeps its pieces until the new one is in place. */
static bool write_folder(struct map_run *run)
{
    if (!prepare(run))
        return false;
    if (!check_folder(run))
        return false;
    if (run->has_links && !map_files_walk(run->path, remove_link, run))
        return false;
    for (; run->slices_done < run->slices.count; run->slices_done++)
        if (!write_pieces(run, &run->slices.items[run->slices_done]))
            return false;
    if (run->folder->shard.number <= 1 && !write_page_and_its_files(run))
        return false;
    return run->is_new ? true : map_files_walk(run->path, remove_if_stale, run);
}

bool map_folder_write(const struct map_folder *folder, const struct session *session,
                      struct error *err)
{
    struct map_run run = {.folder = folder, .path = folder->top, .session = session, .err = err};
    if (folder->site)
        run.path = path_join(&run.arena, folder->top, folder->place_index->folder);
    bool done = write_folder(&run);
    for (size_t i = 0; i < run.slices.count; i++) {
        scene_free(run.slices.items[i].scene);
        free(run.slices.items[i].pieces.items);
    }
    arena_free(&run.arena);
    return done;
}

bool map_folder_clear(const struct output_context *output, const char *path, struct error *err)
{
    struct map_folder folder = {.output = *output};
    struct map_run run = {.folder = &folder, .path = path, .err = err};
    if (!map_files_walk(path, remove_link, &run))
        return false;
    return map_files_walk(path, remove_if_stale, &run);
}

struct folder_hash {
    struct hasher *hasher;
    size_t folder_length;
    int64_t file_count;
};

/* Reading a seal also checks the file against it. */
static bool hash_file(void *context, const struct map_file *file)
{
    struct folder_hash *hash = context;
    if (file->kind == MAP_SUBFOLDER)
        return true;
    struct fingerprint fingerprint;
    bool is_intact = seal_read_fingerprint(file->path, &fingerprint);
    const char *name = file->path + hash->folder_length;
    hasher_add_text(hash->hasher, name + strspn(name, "/"));
    hasher_add_text(hash->hasher, is_intact ? fingerprint.text : "not intact");
    hash->file_count++;
    return true;
}

struct digest map_folder_hash(const char *path, int64_t *file_count)
{
    struct folder_hash hash = {hasher_new(), strlen(path), 0};
    map_files_walk(path, hash_file, &hash);
    *file_count = hash.file_count;
    return hasher_finish(hash.hasher);
}
