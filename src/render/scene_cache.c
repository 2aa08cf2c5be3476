/* Gives a request its scene or view, from its cache if it has a use for one. */
#include "platform/threads.h"
#include "render/session.h"

#include <stdlib.h>

enum { MAX_CACHED_SCENES = 256, MAX_CACHED_BYTES = 64 * 1024 * 1024 };
/* Objects that are fitted to a box may each have a scale of their own, which never comes again. */
enum { MAX_BYTES_OF_OTHER_SCALES = 2 * 1024 * 1024 };

struct cached_scene {
    struct arena *arena;
    struct scene_options options;
    struct view view;    /* It is that of the object for which it was built, or else zero. */
    struct scene *scene; /* It is NULL if building it failed. */
    struct error failure;
    string_list fonts; /* These were noted while it was built. Any may be NULL. */
};

struct scene_cache {
    struct mutex lock; /* It guards all that follows, and the session. */
    struct arena arena;
    LIST(struct cached_scene *) scenes;
    size_t byte_count;
    found_object_list objects; /* These are all that may be cropped to, once one has been. */
    const struct view *whole;  /* It is cropped to no object, and is NULL until it is needed. */
};

struct scene_cache *scene_cache_new(void)
{
    struct scene_cache *cache = allocate(1, sizeof *cache);
    *cache = (struct scene_cache){.lock = MUTEX_INITIALIZER};
    return cache;
}

static void drop_scenes(struct scene_cache *cache)
{
    for (size_t i = 0; i < cache->scenes.count; i++)
        scene_free(cache->scenes.items[i]->scene);
    cache->scenes.count = 0;
    cache->byte_count = 0;
}

void scene_cache_free(struct scene_cache *cache)
{
    if (!cache)
        return;
    drop_scenes(cache);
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

/* Only the first part or object that is asked for costs a walk through the world. */
static bool find_view(const struct scene_request *request, struct view *view, struct error *err)
{
    struct scene_cache *cache = request->cache;
    const struct framing *framing = &request->options.framing;
    if (!cache->whole) {
        struct scene_request whole = *request;
        if (framing->crop_match) {
            cache->objects = objects_find(&cache->arena, &request->world, framing->crop_object);
            whole.options.framing = (struct framing){.bounds = framing->bounds};
            whole.options.fill_box = (struct position){0};
            whole.options.fit_box = (struct position){1, 1}; /* No limit on the scale fails it. */
        }
        struct arena scratch = {0};
        const struct view *measured = measure_view_anew(&scratch, &whole, err);
        cache->whole = measured ? arena_copy(&cache->arena, measured, 1, sizeof *measured) : NULL;
        arena_free(&scratch);
    }
    if (!cache->whole)
        return false;
    *view = *cache->whole;
    if (!framing->crop_match)
        return true;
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

static struct cached_scene *add_to_cache(const struct scene_request *request,
                                         const struct view *view)
{
    struct scene_cache *cache = request->cache;
    struct cached_scene *cached = ARENA_NEW(&cache->arena, struct cached_scene);
    cached->arena = &cache->arena;
    cached->options = request->options;
    cached->view = *view;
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

/* Stamps depend on the scale but not on the window. Missing art fails every window alike, but a
 * limit may not. */
static bool serves(const struct cached_scene *cached, const struct scene_options *options,
                   const struct view *view)
{
    if (!draws_same_things(&cached->options, options) || !have_same_scale(&cached->view, view))
        return false;
    bool is_for_window = !cached->scene && cached->failure.kind != ERROR_MISSING_ART;
    return !is_for_window || cached->options.framing.crop_match == options->framing.crop_match;
}

/* Returns NULL if the cache is full, and has no scene for the request. */
static const struct cached_scene *find_or_add(const struct scene_request *request,
                                              const struct view *view)
{
    struct scene_cache *cache = request->cache;
    bool is_new_scale = true;
    for (size_t i = 0; i < cache->scenes.count; i++) {
        if (serves(cache->scenes.items[i], &request->options, view))
            return cache->scenes.items[i];
        is_new_scale &= !have_same_scale(&cache->scenes.items[i]->view, view);
    }
    /* Only the parts of one picture are drawn side by side, so no other scale is in use. */
    if (is_new_scale && cache->byte_count > MAX_BYTES_OF_OTHER_SCALES)
        drop_scenes(cache);
    return scene_cache_is_full(cache) ? NULL : add_to_cache(request, view);
}

static struct scene *scene_from_cache(const struct scene_request *request, struct error *err)
{
    bool shows_object = request->options.framing.crop_match;
    struct view view = {0};
    if (shows_object && !find_view(request, &view, err))
        return NULL;
    const struct cached_scene *cached = find_or_add(request, &view);
    if (!cached)
        return build_scene_anew(request, err);
    /* Each picture depends on the fonts of the whole scene, whichever first asked for it. */
    struct path_observer observer = request->options.font_observer;
    for (size_t i = 0; observer.note && i < cached->fonts.count; i++)
        observer.note(observer.context, cached->fonts.items[i]);
    if (!cached->scene) {
        *err = cached->failure;
        return NULL;
    }
    if (shows_object && !scene_change_view(cached->scene, &view, request->world.path, err))
        return NULL;
    return scene_new_copy(cached->scene);
}

struct scene *scene_of_request(const struct scene_request *request, struct error *err)
{
    if (!request_uses_cache(request))
        return build_scene_anew(request, err);
    mutex_lock(&request->cache->lock);
    struct scene *scene = scene_from_cache(request, err);
    mutex_unlock(&request->cache->lock);
    if (scene && !rect_is_empty(request->part))
        view_narrow(&scene->view, request->part);
    return scene;
}

const struct view *view_of_request(struct arena *arena, const struct scene_request *request,
                                   struct error *err)
{
    if (!request_uses_cache(request))
        return measure_view_anew(arena, request, err);
    struct view *view = ARENA_NEW(arena, struct view);
    mutex_lock(&request->cache->lock);
    bool measured = find_view(request, view, err);
    mutex_unlock(&request->cache->lock);
    if (!measured)
        return NULL;
    if (!rect_is_empty(request->part))
        view_narrow(view, request->part);
    return view;
}
