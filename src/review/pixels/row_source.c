#include "review/pixels/row_source.h"

#include "base/pipeline.h"
#include "codec/decode.h"
#include "codec/png/png_rows.h"
#include "files/path.h"
#include "raster/picture.h"

#include <stdlib.h>

/* In pixels. A thread draws a piece at a time, and a band is a piece for each. */
enum { USUAL_STRIP = 128 * 1024, MAX_STRIP = 512 * 1024, MAX_BAND = 4 * 1024 * 1024 };

struct row_source {
    struct position size;
    uint32_t *band; /* the rows from `top` to `bottom` */
    int64_t top, bottom;

    struct picture *picture;
    int64_t strip_rows, strip_count;

    const char *path;
    struct byte_source *source;
    struct png_rows *png;
};

bool path_names_image(const struct file_source *files, const char *path)
{
    enum image_format format;
    return image_format_find(path_extension(path), &format) ||
           image_format_is_foreign(path_extension(path)) || file_looks_like_image(files, path);
}

struct row_source *row_source_of_nothing(void)
{
    struct row_source *row_source = allocate(1, sizeof *row_source);

    return row_source;
}

struct row_source *row_source_of_colors(uint32_t *colors, struct position size)
{
    struct row_source *row_source = row_source_of_nothing();
    row_source->size = size;
    row_source->band = colors;
    row_source->bottom = size.y;
    return row_source;
}

struct row_source *row_source_of_scene(const struct scene *scene,
                                       const struct encode_options *options, struct error *err)
{
    int threads = options->threads;
    struct encode_options limits = {.format = FORMAT_PNG, .max_pixels = options->max_pixels};
    if (!image_format_check_size(&limits, scene->view.size.x, scene->view.size.y, err)) {
        view_explain_size(&scene->view, err);
        return NULL;
    }
    struct row_source *row_source = row_source_of_nothing();
    struct position size = row_source->size = scene->view.size;
    row_source->picture = picture_new(scene, PIXELS_RGBA, threads);
    int64_t best = picture_source(row_source->picture)->best_band_rows;
    row_source->strip_rows =
        clamp64(best ? min64(best, MAX_STRIP / size.x) : USUAL_STRIP / size.x, 1, size.y);
    row_source->strip_count =
        clamp64(MAX_BAND / (row_source->strip_rows * size.x), 1, min64(threads, MAX_WORKERS));
    row_source->band = allocate_unset(
        (size_t)(min64(row_source->strip_rows * row_source->strip_count, size.y) * size.x),
        sizeof *row_source->band);
    return row_source;
}

static bool decode_whole(struct row_source *row_source, struct error *err)
{
    struct bytes file = {0};
    struct bitmap bitmap = {0};
    bool sound = byte_source_read_all(row_source->source, &file, err) &&
                 image_decode_straight(
                     (struct encoded_image){.data = file.items, .size = file.count}, &bitmap, err);
    if (!sound)
        error_prefix(err, "%s", row_source->path);
    free(file.items);
    row_source->size = (struct position){bitmap.width, bitmap.height};
    row_source->band = bitmap.pixels;
    row_source->bottom = bitmap.height;
    return sound;
}

static bool start_png(struct row_source *row_source, struct error *err)
{
    png_rows_free(row_source->png);
    row_source->top = row_source->bottom = 0;
    struct position size;
    row_source->png = png_rows_new(row_source->source, &size, err);
    if (!row_source->png)
        return FAIL_IN(err, "%s", row_source->path);
    if (row_source->band)
        return (size.x == row_source->size.x && size.y == row_source->size.y) ||
               FAIL(err, "%s: the file changed while it was read", row_source->path);
    row_source->size = size;
    row_source->band = allocate((size_t)size.x, sizeof *row_source->band);
    return true;
}

struct row_source *row_source_of_image(const struct file_source *files, const char *path,
                                       struct error *err)
{
    struct row_source *row_source = row_source_of_nothing();
    row_source->path = path;
    row_source->source = file_open(files, path, err);
    if (row_source->source &&
        (file_starts_as_png(row_source->source) ? start_png : decode_whole)(row_source, err))
        return row_source;
    row_source_free(row_source);
    return NULL;
}

void row_source_free(struct row_source *row_source)
{
    if (!row_source)
        return;
    if (row_source->picture)
        picture_free(row_source->picture);
    png_rows_free(row_source->png);
    byte_source_close(row_source->source);
    free(row_source->band);
    free(row_source);
}

struct position row_source_size(const struct row_source *row_source)
{
    return row_source->size;
}

static uint32_t *row_in_band(const struct row_source *row_source, int64_t y)
{
    return row_source->band + (y - row_source->top) * row_source->size.x;
}

static void draw_strip(void *context, struct job job)
{
    const struct row_source *row_source = context;
    const struct pixel_source *source = picture_source(row_source->picture);
    int64_t top = row_source->top + (int64_t)job.index * row_source->strip_rows;
    struct rect area = {0, top, row_source->size.x,
                        min64(top + row_source->strip_rows, row_source->bottom)};
    source->fill(source->context, job.worker, area, (unsigned char *)row_in_band(row_source, top),
                 (size_t)row_source->size.x * sizeof *row_source->band);
}

static void draw_band(struct row_source *row_source, int64_t top)
{
    row_source->top = top;
    row_source->bottom =
        min64(top + row_source->strip_rows * row_source->strip_count, row_source->size.y);
    pipeline_run(&(struct pipeline){
        .job_count = (size_t)ceil_divide(row_source->bottom - top, row_source->strip_rows),
        .threads = (int)row_source->strip_count,
        .context = row_source,
        .produce = draw_strip,
    });
}

static bool read_png_up_to(struct row_source *row_source, int64_t y, struct error *err)
{
    if (y < row_source->top && !start_png(row_source, err))
        return false;
    while (row_source->bottom <= y) {
        row_source->top = row_source->bottom++;
        if (!png_rows_next(row_source->png, row_source->band, err))
            return FAIL_IN(err, "%s", row_source->path);
    }
    return true;
}

bool row_source_read_row(struct row_source *row_source, int64_t y, struct row *row,
                         struct error *err)
{
    *row = (struct row){0};
    if (y >= row_source->size.y)
        return true;
    if (row_source->png && !read_png_up_to(row_source, y, err))
        return false;
    if (y < row_source->top || y >= row_source->bottom)
        draw_band(row_source, y);
    *row = (struct row){row_in_band(row_source, y), row_source->size.x};
    return true;
}
