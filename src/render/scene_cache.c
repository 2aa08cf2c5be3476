/* Gives a request its scene or view, from its cache if it has a use for one. */
#include "platform/threads.h"
#include "render/session.h"

#include <stdlib.h>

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

bool request_uses_cache(const struct scene_request *request)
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
    cached->scene = build_scene_anew(&observed, &cached->failure);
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
    if (!request_uses_cache(request))
        return build_scene_anew(request, err);
    mutex_lock(&request->cache->lock);
    const struct cached_scene *cached = find_or_add(request);
    struct scene *scene = cached ? copy_cached_scene(cached, request->options.font_observer, err)
                                 : build_scene_anew(request, err);
    mutex_unlock(&request->cache->lock);
    if (scene && !rect_is_empty(request->part))
        view_narrow(&scene->view, request->part);
    return scene;
}

/* Only the first part or object that is asked for costs a walk through the world. */
static bool measure_with_cache(const struct scene_request *request, struct view *view,
                               struct error *err)
{
    struct scene_cache *cache = request->cache;
    if (!cache->first_view) {
        struct arena scratch = {0};
        const struct view *measured = measure_view_anew(&scratch, request, err);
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
    if (!request_uses_cache(request))
        return measure_view_anew(arena, request, err);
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
