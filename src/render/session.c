#include "render/session.h"

#include "files/output_file.h"
#include "files/shared_cache.h"
#include "load/file_kind.h"
#include "platform/threads.h"
#include "raster/kept_indexes.h"
#include "raster/painter.h"
#include "raster/picture.h"

#include <stdlib.h>

/* The image store calls back for each map that serves as an image, while a scene is being built. */
struct nested_maps {
    const struct session *session;
    struct path_observer font_observer; /* It is that scene's. */
};

static void paint_bitmap(const struct scene *scene, struct bitmap *bitmap)
{
    bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
    struct surface all = surface_of(bitmap->pixels, rect_at(0, 0, bitmap->width, bitmap->height));
    struct painter *painter = painter_new(scene, chosen_kernels());
    painter_draw(painter, &all);
    painter_free(painter);
}

/* As in Tiled, such a map is drawn plainly, on its own background, whatever the run's options. */
static bool paint_map_as_image(void *context, const char *path, struct bitmap *bitmap,
                               struct error *err)
{
    const struct nested_maps *nested_maps = context;
    const struct session *session = nested_maps->session;
    struct placed_map placed = {.map = loader_read_map(session->loader, path, err)};
    if (!placed.map)
        return false;
    struct scene_options options = {
        .map_background = true,
        .allow_missing = session->options.allow_missing,
        .is_nested = true,
        .font_folder = session->options.font_folder,
        .font_cache = session->options.font_cache,
        .font_observer = nested_maps->font_observer,
        .warnings = session->options.warnings,
    };
    struct world world = {.path = path, .maps = &placed, .map_count = 1};
    struct scene *scene = scene_new(&world, &options, session->images, err);
    if (!scene)
        return false;
    bool fits = bitmap_set_size(bitmap, scene->view.size.x, scene->view.size.y, err);
    if (fits)
        paint_bitmap(scene, bitmap);
    scene_free(scene);
    return fits || FAIL_IN(err, "%s", path);
}

struct session *session_new(const struct session_options *options, struct shared_cache *cache)
{
    struct session *session = allocate(1, sizeof *session);
    struct nested_maps *nested_maps = allocate(1, sizeof *nested_maps);
    nested_maps->session = session;
    struct map_painter painter = {may_be_map_as_image, paint_map_as_image, nested_maps};
    *session = (struct session){
        .files = options->files,
        .loader = loader_new(options->files, &options->load, cache),
        .images = image_store_new(options->files, options->threads, painter, cache),
        .options = options->scene,
        .argument_files = options->argument_files,
        .nested_maps = nested_maps,
        .own_cache = cache ? NULL : shared_cache_new(0),
    };
    session->options.font_cache = cache ? cache : session->own_cache;
    if (options->scene.keeps_palette)
        image_store_keep_palettes(session->images);
    for (size_t i = 0; i < options->named_files.count; i++)
        loader_remember(session->loader, options->named_files.items[i]);
    return session;
}

void session_free(struct session *session)
{
    if (!session)
        return;
    image_store_free(session->images);
    loader_free(session->loader);
    shared_cache_free(session->own_cache);
    free(session->nested_maps);
    free(session);
}

bool session_load(struct session *session, const char *path, struct error *err)
{
    session->world = loader_read_input(session->loader, path, err);
    return session->world;
}

void session_protect_files(const struct session *session, struct overwrite_rule *rule,
                           const char *user)
{
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        overwrite_rule_add_file(rule, paths[i], user);
    string_list property_files = loader_property_files(session->loader);
    for (size_t i = 0; i < property_files.count; i++)
        overwrite_rule_add_property_file(rule, property_files.items[i], user);
    for (size_t i = 0; i < session->argument_files.count; i++)
        overwrite_rule_add_file(rule, session->argument_files.items[i], "the command line");
}

struct scene_request session_request(const struct session *session)
{
    return (struct scene_request){
        .session = session, .world = *session->world, .options = session->options};
}

static struct scene *build_scene(const struct scene_request *request, struct error *err)
{
    const struct session *session = request->session;
    session->nested_maps->font_observer = request->options.font_observer;
    return scene_new(&request->world, &request->options, session->images, err);
}

enum { MAX_CACHED_SCENES = 256, MAX_CACHED_BYTES = 64 * 1024 * 1024 };

struct cached_scene {
    struct arena *arena;
    struct scene_options options; /* Their `crop_match` follows the scene's view. */
    struct scene *scene;          /* It is NULL if building it failed. */
    struct error failure;
    string_list fonts; /* These were noted while it was built. Any may be NULL. */
};

struct scene_cache {
    struct mutex lock; /* It guards all that follows, and the session. */
    struct arena arena;
    LIST(struct cached_scene *) scenes;
    size_t byte_count;
    found_object_list objects;     /* These are all that may be cropped to, once one has been. */
    const struct view *first_view; /* It is NULL until view_of_request() has measured one. */
};

struct scene_cache *scene_cache_new(void)
{
    struct scene_cache *cache = allocate(1, sizeof *cache);
    *cache = (struct scene_cache){.lock = MUTEX_INITIALIZER};
    return cache;
}

void scene_cache_free(struct scene_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < cache->scenes.count; i++)
        scene_free(cache->scenes.items[i]->scene);
    arena_free(&cache->arena);
    free(cache);
}

bool scene_cache_is_full(const struct scene_cache *cache)
{
    return cache->scenes.count >= MAX_CACHED_SCENES || cache->byte_count >= MAX_CACHED_BYTES;
}

static bool uses_cache(const struct scene_request *request)
{
    return request->cache && (request->options.framing.crop_match || !rect_is_empty(request->part));
}

/* Makes a view of one object into that of the request's. */
static bool move_view(const struct scene_request *request, struct view *view, struct error *err)
{
    struct scene_cache *cache = request->cache;
    const struct framing *framing = &request->options.framing;
    if (!cache->objects.count)
        cache->objects = objects_find(&cache->arena, &request->world, framing->crop_object);
    if (framing->crop_match > cache->objects.count)
        return FAIL(err, "%s: the file changed while it was being read", request->world.path);
    return view_move_to_object(view, &request->world, &request->options, request->session->images,
                               cache->objects.items[framing->crop_match - 1], err);
}

static void note_cached_font(void *context, const char *path)
{
    struct cached_scene *cached = context;
    ARENA_APPEND(cached->arena, cached->fonts, path ? arena_string(cached->arena, path) : NULL);
}

static struct cached_scene *add_to_cache(const struct scene_request *request)
{
    struct scene_cache *cache = request->cache;
    struct cached_scene *cached = ARENA_NEW(&cache->arena, struct cached_scene);
    cached->arena = &cache->arena;
    cached->options = request->options;
    struct scene_request observed = *request;
    observed.options.font_observer = (struct path_observer){note_cached_font, cached};
    cached->scene = build_scene(&observed, &cached->failure);
    if (cached->scene)
        cache->byte_count += cached->scene->arena.total_size;
    ARENA_APPEND(&cache->arena, cache->scenes, cached);
    return cached;
}

static bool draws_same_things(const struct scene_options *a, const struct scene_options *b)
{
    return a->time == b->time && a->selection.only_layer == b->selection.only_layer &&
           a->flatten == b->flatten && a->shows_indexes == b->shows_indexes;
}

static bool have_same_scale(const struct view *a, const struct view *b)
{
    return a->scale_x.numerator == b->scale_x.numerator &&
           a->scale_x.denominator == b->scale_x.denominator &&
           a->scale_y.numerator == b->scale_y.numerator &&
           a->scale_y.denominator == b->scale_y.denominator;
}

/* Whether the cached scene is the request's, or has now become so. A scene's stamps depend on its
 * scale but not on its window, except for the labels of names. */
static bool adapt_to_request(struct cached_scene *cached, const struct scene_request *request)
{
    const struct scene_options *options = &request->options;
    if (!draws_same_things(&cached->options, options))
        return false;
    if (cached->options.framing.crop_match == options->framing.crop_match)
        return true;
    if (!cached->scene)
        return cached->failure.kind == ERROR_MISSING_ART;
    if (options->overlays.names)
        return false;
    /* If the object cannot be shown, building its own scene reports why. */
    struct error ignored;
    struct view view = cached->scene->view;
    if (!move_view(request, &view, &ignored) || !have_same_scale(&view, &cached->scene->view))
        return false;
    if (!scene_change_view(cached->scene, &view, request->world.path, &ignored))
        return false;
    cached->options.framing.crop_match = options->framing.crop_match;
    return true;
}

/* Returns NULL if the cache is full, and has no scene for the request. */
static const struct cached_scene *find_or_add(const struct scene_request *request)
{
    struct scene_cache *cache = request->cache;
    for (size_t i = 0; i < cache->scenes.count; i++)
        if (adapt_to_request(cache->scenes.items[i], request))
            return cache->scenes.items[i];
    return scene_cache_is_full(cache) ? NULL : add_to_cache(request);
}

/* Each picture depends on the fonts of the whole scene, whichever was the first to ask for it. */
static struct scene *copy_cached_scene(const struct cached_scene *cached,
                                       struct path_observer observer, struct error *err)
{
    for (size_t i = 0; observer.note && i < cached->fonts.count; i++)
        observer.note(observer.context, cached->fonts.items[i]);
    if (cached->scene)
        return scene_new_copy(cached->scene);
    *err = cached->failure;
    return NULL;
}

struct scene *scene_of_request(const struct scene_request *request, struct error *err)
{
    if (!uses_cache(request))
        return build_scene(request, err);
    mutex_lock(&request->cache->lock);
    const struct cached_scene *cached = find_or_add(request);
    struct scene *scene = cached ? copy_cached_scene(cached, request->options.font_observer, err)
                                 : build_scene(request, err);
    mutex_unlock(&request->cache->lock);
    if (scene && !rect_is_empty(request->part))
        view_narrow(&scene->view, request->part);
    return scene;
}

static const struct view *measure_whole(struct arena *arena, const struct scene_request *request,
                                        struct error *err)
{
    struct scene_options options = request->options;
    options.warnings = NULL;
    request->session->nested_maps->font_observer = options.font_observer;
    animated_tile_list unused;
    return view_measure(arena, &request->world, &options, request->session->images, &unused, err);
}

/* Only the first part or object that is asked for costs a walk through the world. */
static bool measure_with_cache(const struct scene_request *request, struct view *view,
                               struct error *err)
{
    struct scene_cache *cache = request->cache;
    if (!cache->first_view) {
        struct arena scratch = {0};
        const struct view *measured = measure_whole(&scratch, request, err);
        if (measured)
            cache->first_view = arena_copy(&cache->arena, measured, 1, sizeof *measured);
        arena_free(&scratch);
    }
    if (!cache->first_view)
        return false;
    *view = *cache->first_view;
    return request->options.framing.crop_match ? move_view(request, view, err) : true;
}

const struct view *view_of_request(struct arena *arena, const struct scene_request *request,
                                   struct error *err)
{
    if (!uses_cache(request))
        return measure_whole(arena, request, err);
    struct view *view = ARENA_NEW(arena, struct view);
    mutex_lock(&request->cache->lock);
    bool measured = measure_with_cache(request, view, err);
    mutex_unlock(&request->cache->lock);
    if (!measured)
        return NULL;
    if (!rect_is_empty(request->part))
        view_narrow(view, request->part);
    return view;
}

struct scene *scene_for_format(const struct scene_request *request, enum image_format format,
                               struct error *err)
{
    struct scene_request fitted = *request;
    fitted.options.flatten =
        format == FORMAT_JPEG || (format == FORMAT_BMP && fitted.options.keeps_palette);
    return scene_of_request(&fitted, err);
}

struct scene *session_scene(const struct session *session, struct error *err)
{
    struct scene_request request = session_request(session);
    return scene_of_request(&request, err);
}

bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err)
{
    if (!image_format_check_size(options, scene->view.size.x, scene->view.size.y, err)) {
        view_explain_size(&scene->view, err);
        return FAIL_IN(err, "%s", path);
    }
    if (!scene_check_indexes(scene, options, err))
        return FAIL_IN(err, "%s", path);
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    bool may_index = options->format == FORMAT_PNG || scene->kept;
    enum pixel_format smallest = may_index ? PIXELS_INDEXED : PIXELS_RGB;
    struct picture *picture = picture_new(scene, smallest, options->threads);
    bool is_whole = image_encode(picture_source(picture), options, output_file_sink(file), err);
    bool written = output_file_finish(file, is_whole, err);
    picture_free(picture);
    return written;
}

bool write_still(const struct scene_request *request, const struct encode_options *options,
                 const char *path, bool more_follow, struct error *err)
{
    struct scene *scene = scene_for_format(request, options->format, err);
    if (!scene)
        return false;
    if (!more_follow && !uses_cache(request))
        image_store_trim(request->session->images);
    bool written = write_scene(scene, options, path, err);
    scene_free(scene);
    return written;
}
