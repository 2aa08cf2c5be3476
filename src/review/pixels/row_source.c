#include "review/pixels/row_source.h"

#include "base/pipeline.h"
#include "codec/decode.h"
#include "codec/png/png_rows.h"
#include "files/path.h"
#include "raster/kept_indexes.h"
#include "raster/picture.h"

#include <stdlib.h>

/* In pixels. A thread draws a strip at a time, and a band has a strip for each thread. */
enum { USUAL_STRIP = 128 * 1024, MAX_STRIP = 512 * 1024, MAX_BAND = 4 * 1024 * 1024 };

struct row_source {
    struct position size;
    uint32_t *band; /* It holds the rows from `top` to `bottom`. */
    int64_t top, bottom;

    struct picture *picture;
    int64_t strip_rows, strip_count;

    const char *path;
    struct byte_source *source;
    struct png_rows *png;
    struct color_map *palette; /* It is NULL unless indexes are wanted. */
};

bool path_names_image(const struct file_source *files, const char *path)
{
    return image_format_of_extension(path_extension(path)) || file_looks_like_image(files, path);
}

struct row_source *row_source_of_nothing(void)
{
    return allocate(1, sizeof(struct row_source));
}

struct row_source *row_source_of_colors(uint32_t *colors, struct position size)
{
    struct row_source *rows = row_source_of_nothing();
    rows->size = size;
    rows->band = colors;
    rows->bottom = size.y;
    return rows;
}

struct row_source *row_source_of_scene(const struct scene *scene,
                                       const struct encode_options *options, struct error *err)
{
    struct position size = scene->view.size;
    struct encode_options limits = {.format = FORMAT_PNG, .max_pixels = options->max_pixels};
    if (!image_format_check_size(&limits, size.x, size.y, err)) {
        view_explain_size(&scene->view, err);
        return NULL;
    }
    if (!scene_check_indexes(scene, options, err))
        return NULL;
    struct row_source *rows = row_source_of_nothing();
    rows->size = size;
    rows->picture = picture_new(scene, PIXELS_RGBA, options->threads);
    int64_t best = picture_source(rows->picture)->best_band_rows;
    rows->strip_rows =
        clamp64(best ? min64(best, MAX_STRIP / size.x) : USUAL_STRIP / size.x, 1, size.y);
    rows->strip_count =
        clamp64(MAX_BAND / (rows->strip_rows * size.x), 1, min64(options->threads, MAX_WORKERS));
    return rows;
}

static bool decode_whole(struct row_source *rows, struct error *err)
{
    struct bytes file = {0};
    struct bitmap bitmap = {0};
    bool sound = byte_source_read_all(rows->source, &file, err);
    struct encoded_image image = {.data = file.items, .size = file.count, .palette = rows->palette};
    if (sound)
        sound = image_decode_straight(image, &bitmap, err);
    if (!sound)
        error_prefix(err, "%s", rows->path);
    free(file.items);
    rows->size = (struct position){bitmap.width, bitmap.height};
    rows->band = bitmap.pixels;
    rows->bottom = bitmap.height;
    return sound;
}

static bool start_png(struct row_source *rows, struct error *err)
{
    png_rows_free(rows->png);
    rows->top = rows->bottom = 0;
    struct position size;
    rows->png = png_rows_new(rows->source, PNG_ALL_CHECKSUMS, &size, err);
    if (!rows->png)
        return FAIL_IN(err, "%s", rows->path);
    png_rows_give_indexes(rows->png, rows->palette);
    if (rows->band)
        return (size.x == rows->size.x && size.y == rows->size.y) ||
               FAIL(err, "%s: the file changed while it was read", rows->path);
    rows->size = size;
    rows->band = allocate((size_t)size.x, sizeof *rows->band);
    return true;
}

struct row_source *row_source_of_image(const struct file_source *files, const char *path,
                                       struct color_map *palette, struct error *err)
{
    struct byte_source *source = file_open(files, path, err);
    if (!source)
        return NULL;
    struct row_source *rows = row_source_of_nothing();
    rows->path = path;
    rows->source = source;
    rows->palette = palette;
    bool sound = file_starts_as_png(source) ? start_png(rows, err) : decode_whole(rows, err);
    if (sound)
        return rows;
    row_source_free(rows);
    return NULL;
}

void row_source_free(struct row_source *rows)
{
    if (!rows)
        return;
    if (rows->picture)
        picture_free(rows->picture);
    png_rows_free(rows->png);
    byte_source_close(rows->source);
    free(rows->band);
    free(rows);
}

struct position row_source_size(const struct row_source *rows)
{
    return rows->size;
}

static void draw_strip(void *context, struct job job)
{
    const struct row_source *rows = context;
    const struct pixel_source *source = picture_source(rows->picture);
    int64_t top = rows->top + (int64_t)job.index * rows->strip_rows;
    struct rect area = {0, top, rows->size.x, min64(top + rows->strip_rows, rows->bottom)};
    source->fill(source->context, job.worker, area,
                 (unsigned char *)(rows->band + (top - rows->top) * rows->size.x),
                 (size_t)rows->size.x * sizeof *rows->band);
}

static void draw_band(struct row_source *rows, int64_t top)
{
    int64_t band_rows = min64(rows->strip_rows * rows->strip_count, rows->size.y);
    if (!rows->band)
        rows->band = allocate_unset((size_t)(band_rows * rows->size.x), sizeof *rows->band);
    rows->top = top;
    rows->bottom = min64(top + band_rows, rows->size.y);
    size_t count = (size_t)ceil_divide(rows->bottom - top, rows->strip_rows);
    pipeline_run(&(struct pipeline){count, (int)rows->strip_count, rows, draw_strip, NULL});
}

static bool read_png_up_to(struct row_source *rows, int64_t y, struct error *err)
{
    if (y < rows->top && !start_png(rows, err))
        return false;
    while (rows->bottom <= y) {
        rows->top = rows->bottom++;
        if (!png_rows_next(rows->png, rows->band, err))
            return FAIL_IN(err, "%s", rows->path);
    }
    return true;
}

bool row_source_read_row(struct row_source *rows, int64_t y, struct row *row, struct error *err)
{
    *row = (struct row){0};
    if (y >= rows->size.y)
        return true;
    if (rows->png && !read_png_up_to(rows, y, err))
        return false;
    if (y < rows->top || y >= rows->bottom)
        draw_band(rows, y);
    *row = (struct row){rows->band + (y - rows->top) * rows->size.x, rows->size.x};
    return true;
}

struct drawn_strips row_source_strips(const struct row_source *rows)
{
    return (struct drawn_strips){rows->picture ? picture_source(rows->picture) : NULL,
                                 rows->strip_rows};
}
