#include "render/session.h"

#include "load/parse.h"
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
        .warnings = session->options.warnings,
    };
    struct scene *scene =
        scene_new(&(struct world){path, &placed, 1}, &options, session->images, err);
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

struct session *session_new(const struct scene_options *options, int threads)
{
    struct session *session = allocate(1, sizeof *session);
    *session = (struct session){
        loader_new(options->allow_missing, options->warnings),
        image_store_new(
            threads, (struct map_painter){file_looks_like_document, paint_map_as_image, session}),
        *options,
        threads,
    };
    return session;
}

void session_free(struct session *session)
{
    image_store_free(session->images);
    loader_free(session->loader);
    free(session);
}

bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err)
{
    if (!image_format_check_size(options->format, scene->size.x, scene->size.y, err))
        return FAIL_IN(err, "%s", path);
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    struct picture *picture = picture_new(scene, options->format == FORMAT_PNG, options->threads);
    bool encoded = image_encode(&picture->source, options, file, err);
    picture_free(picture);
    if (encoded)
        return output_file_commit(file, err);
    output_file_discard(file);
    return false;
}
