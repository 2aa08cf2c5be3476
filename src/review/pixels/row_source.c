#include "review/pixels/row_source.h"

#include "base/pipeline.h"
#include "codec/decode.h"
#include "codec/png/png_rows.h"
#include "files/path.h"
#include "raster/picture.h"

#include <stdlib.h>
#include <unistd.h>

/* In pixels. A thread draws a piece at a time, and a band is a piece for each. */
enum { USUAL_PIECE = 128 * 1024, LARGEST_PIECE = 512 * 1024, LARGEST_BAND = 4 * 1024 * 1024 };

struct side {
    struct position size;
    uint32_t *band; /* the rows from `top` to `bottom` */
    int64_t top, bottom;

    struct picture *picture;
    int64_t piece_rows, piece_count;

    const char *path;
    int descriptor;
    struct png_rows *png;
};

bool path_names_image(const char *path)
{
    enum image_format format;
    return image_format_find(path_extension(path), &format) ||
           image_format_is_foreign(path_extension(path)) || file_looks_like_image(path);
}

struct side *side_of_nothing(void)
{
    struct side *side = allocate(1, sizeof *side);
    side->descriptor = -1;
    return side;
}

struct side *side_of_colors(uint32_t *colors, struct position size)
{
    struct side *side = side_of_nothing();
    side->size = size;
    side->band = colors;
    side->bottom = size.y;
    return side;
}

struct side *side_of_scene(const struct scene *scene, const struct encode_options *options,
                           struct error *err)
{
    int threads = options->threads;
    struct encode_options limits = {.format = FORMAT_PNG, .most_pixels = options->most_pixels};
    if (!image_format_check_size(&limits, scene->size.x, scene->size.y, err)) {
        scene_explain_size(scene, err);
        return NULL;
    }
    struct side *side = side_of_nothing();
    struct position size = side->size = scene->size;
    side->picture = picture_new(scene, LAYOUT_RGBA, threads);
    int64_t best = picture_source(side->picture)->best_band_rows;
    side->piece_rows =
        clamp64(best ? min64(best, LARGEST_PIECE / size.x) : USUAL_PIECE / size.x, 1, size.y);
    side->piece_count =
        clamp64(LARGEST_BAND / (side->piece_rows * size.x), 1, min64(threads, MOST_WORKERS));
    side->band = allocate_unset(
        (size_t)(min64(side->piece_rows * side->piece_count, size.y) * size.x), sizeof *side->band);
    return side;
}

static bool decode_whole(struct side *side, struct error *err)
{
    struct bytes file = {0};
    struct bitmap bitmap = {0};
    bool sound =
        file_read_whole(side->path, &file, err) &&
        (image_decode_straight((struct encoded_image){.data = file.items, .size = file.count},
                               &bitmap, err) ||
         FAIL_IN(err, "%s", side->path));
    free(file.items);
    side->size = (struct position){bitmap.width, bitmap.height};
    side->band = bitmap.pixels;
    side->bottom = bitmap.height;
    return sound;
}

static bool start_png(struct side *side, struct error *err)
{
    png_rows_free(side->png);
    side->top = side->bottom = 0;
    struct position size;
    side->png = png_rows_new(side->descriptor, &size, err);
    if (!side->png)
        return FAIL_IN(err, "%s", side->path);
    if (side->band)
        return (size.x == side->size.x && size.y == side->size.y) ||
               FAIL(err, "%s: the file changed while it was read", side->path);
    side->size = size;
    side->band = allocate((size_t)size.x, sizeof *side->band);
    return true;
}

struct side *side_of_image(const char *path, struct error *err)
{
    struct side *side = side_of_nothing();
    side->path = path;
    side->descriptor = file_open_regular(path, err);
    if (side->descriptor >= 0 &&
        (file_starts_as_png(side->descriptor) ? start_png : decode_whole)(side, err))
        return side;
    side_free(side);
    return NULL;
}

void side_free(struct side *side)
{
    if (!side)
        return;
    if (side->picture)
        picture_free(side->picture);
    png_rows_free(side->png);
    if (side->descriptor >= 0)
        close(side->descriptor);
    free(side->band);
    free(side);
}

struct position side_size(const struct side *side)
{
    return side->size;
}

static uint32_t *row_in_band(const struct side *side, int64_t y)
{
    return side->band + (y - side->top) * side->size.x;
}

static void draw_piece(void *context, struct job job)
{
    const struct side *side = context;
    const struct pixel_source *source = picture_source(side->picture);
    int64_t top = side->top + (int64_t)job.index * side->piece_rows;
    struct rect area = {0, top, side->size.x, min64(top + side->piece_rows, side->bottom)};
    source->fill(source->context, job.worker, area, (unsigned char *)row_in_band(side, top),
                 (size_t)side->size.x * sizeof *side->band);
}

static void draw_band(struct side *side, int64_t top)
{
    side->top = top;
    side->bottom = min64(top + side->piece_rows * side->piece_count, side->size.y);
    pipeline_run(&(struct pipeline){
        .job_count = (size_t)ceil_divide(side->bottom - top, side->piece_rows),
        .threads = (int)side->piece_count,
        .context = side,
        .produce = draw_piece,
    });
}

static bool read_png_up_to(struct side *side, int64_t y, struct error *err)
{
    if (y < side->top && !start_png(side, err))
        return false;
    while (side->bottom <= y) {
        side->top = side->bottom++;
        if (!png_rows_next(side->png, side->band, err))
            return FAIL_IN(err, "%s", side->path);
    }
    return true;
}

bool side_read_row(struct side *side, int64_t y, struct row *row, struct error *err)
{
    *row = (struct row){0};
    if (y >= side->size.y)
        return true;
    if (side->png && !read_png_up_to(side, y, err))
        return false;
    if (y < side->top || y >= side->bottom)
        draw_band(side, y);
    *row = (struct row){row_in_band(side, y), side->size.x};
    return true;
}
