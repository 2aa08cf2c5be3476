#include "render/session.h"

#include "files/output_file.h"
#include "files/shared_cache.h"
#include "load/file_kind.h"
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
    overwrite_rule_add_files(rule, loader_known_files(session->loader), user);
    overwrite_rule_add_property_files(rule, loader_property_files(session->loader), user);
    overwrite_rule_add_files(rule, session->argument_files, "the command line");
}

struct scene_request session_request(const struct session *session)
{
    return (struct scene_request){
        .session = session, .world = *session->world, .options = session->options};
}

/* The layer that a focus's `layer` counts to, or NULL if there are fewer. */
static const struct layer *world_layer_at(const struct world *world, int64_t number)
{
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            if (!number)
                return layer;
            number--;
        }
    }
    return NULL;
}

bool focus_request(struct scene_request *request, struct focus focus)
{
    if (focus.member >= (int64_t)request->world.map_count)
        return false;
    if (focus.member >= 0)
        request->world = world_member(request->session->world, (size_t)focus.member);
    request->options.framing.crop_match = (size_t)(focus.object + 1);
    request->part = focus.part;
    if (focus.layer < 0)
        return true;
    request->options.selection.only_layer = world_layer_at(&request->world, focus.layer);
    return request->options.selection.only_layer;
}

struct scene *build_scene_anew(const struct scene_request *request, struct error *err)
{
    const struct session *session = request->session;
    session->nested_maps->font_observer = request->options.font_observer;
    return scene_new(&request->world, &request->options, session->images, err);
}

const struct view *measure_view_anew(struct arena *arena, const struct scene_request *request,
                                     struct error *err)
{
    struct scene_options options = request->options;
    options.warnings = NULL;
    request->session->nested_maps->font_observer = options.font_observer;
    return view_measure(arena, &request->world, &options, request->session->images,
                        (struct view_extras){0}, err);
}

struct scene *scene_for_format(const struct scene_request *request, enum image_format format,
                               struct error *err)
{
    struct scene_request fitted = *request;
    fitted.options.flatten |=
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
    if (options->format == FORMAT_PNG && options->channels)
        smallest = options->channels;
    struct picture *picture = picture_new(scene, smallest, options->threads);
    bool is_whole = image_encode(picture_source(picture), options, output_file_sink(file), err);
    bool written = output_file_finish(file, is_whole, err);
    picture_free(picture);
    return written;
}

bool write_still(const struct scene_request *request, const struct encode_options *options,
                 const char *path, bool more_follow, struct error *err)
{
    struct scene_request still = *request;
    still.options.is_last = !more_follow && !request_uses_cache(request);
    struct scene *scene = scene_for_format(&still, options->format, err);
    if (!scene)
        return false;
    if (still.options.is_last)
        image_store_trim(request->session->images);
    bool written = write_scene(scene, options, path, err);
    scene_free(scene);
    return written;
}
