#include "render/session.h"

#include "files/file_source.h"
#include "files/output_file.h"
#include "load/file_kind.h"
#include "raster/painter.h"
#include "raster/picture.h"

#include <stdlib.h>

/* As in Tiled, such a map is drawn plainly, on its own background, whatever the run's options. */
static bool paint_map_as_image(void *context, const char *path, struct bitmap *bitmap,
                               struct error *err)
{
    struct session *session = context;
    struct placed_map placed = {.map = loader_read_map(session->loader, path, err)};
    if (!placed.map)
        return false;
    struct scene_options options = {
        .map_background = true,
        .allow_missing = session->options.allow_missing,
        .is_nested = true,
        .font_folder = session->options.font_folder,
        .font_observer = session->options.font_observer,
        .warnings = session->options.warnings,
    };
    struct scene *scene =
        scene_new(&(struct world){path, &placed, 1, false}, &options, session->images, err);
    bool fits = scene && (bitmap_set_size(bitmap, scene->size.x, scene->size.y, err) ||
                          FAIL_IN(err, "%s", path));
    if (fits) {
        bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
        struct surface all =
            surface_of(bitmap->pixels, rect_at(0, 0, bitmap->width, bitmap->height));
        struct painter *painter = painter_new(scene, chosen_kernels());
        painter_draw(painter, &all);
        painter_free(painter);
    }
    scene_free(scene);
    return fits;
}

struct session *session_new(const struct file_source *files, const struct load_options *load,
                            const struct scene_options *scene, struct shared_cache *cache,
                            int threads)
{
    struct session *session = allocate(1, sizeof *session);
    struct map_painter painter = {may_be_map_as_image, paint_map_as_image, session};
    *session = (struct session){
        .files = files,
        .loader = loader_new(files, load, cache),
        .images = image_store_new(files, threads, painter, cache),
        .options = *scene,
        .threads = threads,
    };
    return session;
}

void session_free(struct session *session)
{
    if (!session)
        return;
    image_store_free(session->images);
    loader_free(session->loader);
    free(session);
}

bool session_load(struct session *session, const char *path, struct error *err)
{
    session->world = loader_read_input(session->loader, path, err);
    return session->world;
}

struct scene *session_scene(struct session *session, struct error *err)
{
    return scene_new(session->world, &session->options, session->images, err);
}

struct scene *session_scene_for(struct session *session, const struct encode_options *options,
                                struct error *err)
{
    session->options.flatten = options->format == FORMAT_JPEG;
    return session_scene(session, err);
}

bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err)
{
    if (!image_format_check_size(options, scene->size.x, scene->size.y, err)) {
        scene_explain_size(scene, err);
        return FAIL_IN(err, "%s", path);
    }
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    struct picture *picture = picture_new(
        scene, options->format == FORMAT_PNG ? PIXELS_INDEXED : PIXELS_RGB, options->threads);
    bool written = output_file_finish(
        file, image_encode(picture_source(picture), options, output_file_sink(file), err), err);
    picture_free(picture);
    return written;
}

bool session_write(struct session *session, const struct encode_options *options, const char *path,
                   bool more_follow, struct error *err)
{
    struct scene *scene = session_scene_for(session, options, err);
    if (!more_follow)
        image_store_trim(session->images);
    bool written = scene && write_scene(scene, options, path, err);
    scene_free(scene);
    return written;
}
