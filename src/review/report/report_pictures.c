#include "review/report/report_pictures.h"

#include "raster/picture.h"

#include <string.h>

enum { MAX_PIXELS_IN_LIST = 1 << 20, THUMBNAIL_QUALITY = 70 };

/* One picture on its way to a file. */
struct picture_job {
    struct encode_options encoding;
    const struct pixel_source *source;
    struct thumbnail *thumbnail; /* It may be NULL. */
    const bool *has_failed;      /* It is NULL if the source cannot fail. */
};

static void fill_and_sample(void *context, int worker, struct rect area, unsigned char *out,
                            size_t stride)
{
    const struct picture_job *job = context;
    job->source->fill(job->source->context, worker, area, out, stride);
    if (job->thumbnail)
        thumbnail_sample(job->thumbnail, area, out, stride);
}

static bool write_picture(void *context, struct byte_sink *sink, struct error *err)
{
    struct picture_job *job = context;
    struct pixel_source source = *job->source;
    source.context = job;
    source.fill = fill_and_sample;
    bool encoded = image_encode(&source, &job->encoding, sink, err);
    return encoded && !(job->has_failed && *job->has_failed);
}

static bool add_picture(const struct picture_store *store, struct picture_job *job,
                        struct part_name *name, struct error *err)
{
    const char *extension = job->encoding.format == FORMAT_WEBP ? "webp" : "png";
    struct part_source source = {extension, write_picture, job};
    return report_folder_add_part(store->folder, source, name, err);
}

struct color_rows {
    const uint32_t *colors;
    int64_t width;
};

static void fill_from_colors(void *context, int worker, struct rect area, unsigned char *out,
                             size_t stride)
{
    (void)worker;
    const struct color_rows *rows = context;
    for (int64_t y = area.top; y < area.bottom; y++, out += stride)
        memcpy(out, rows->colors + y * rows->width + area.left,
               (size_t)rect_width(area) * sizeof *rows->colors);
}

bool picture_store_add_colors(const struct picture_store *store, const uint32_t *colors,
                              struct position size, struct part_name *name, struct error *err)
{
    struct color_rows rows = {colors, size.x};
    struct pixel_source source = {size.x, size.y, PIXELS_RGBA, .context = &rows,
                                  .fill = fill_from_colors};
    struct picture_job job = {.encoding = store->encoding, .source = &source};
    return add_picture(store, &job, name, err);
}

/* Without loss, a thumbnail could be a third as large as the picture. */
bool picture_store_add_thumbnail(const struct picture_store *store, struct thumbnail *thumbnail,
                                 struct part_name *name, struct error *err)
{
    struct picture_store lossy = *store;
    lossy.encoding =
        (struct encode_options){.format = FORMAT_WEBP, .quality = THUMBNAIL_QUALITY, .threads = 1};
    return picture_store_add_colors(&lossy, thumbnail_colors(thumbnail), thumbnail_size(thumbnail),
                                    name, err);
}

static bool add_with_thumbnail(const struct picture_store *store, struct picture_job job,
                               struct stored_picture *stored, struct error *err)
{
    if (job.source->width * job.source->height <= MAX_PIXELS_IN_LIST)
        return add_picture(store, &job, &stored->whole, err);
    job.thumbnail = thumbnail_new(job.source);
    bool added = add_picture(store, &job, &stored->whole, err);
    if (added)
        added = picture_store_add_thumbnail(store, job.thumbnail, &stored->thumbnail, err);
    thumbnail_free(job.thumbnail);
    return added;
}

/* Drawing the scene again gives a palette where one will do, and so a far smaller file. */
static bool add_scene(const struct picture_store *store, const struct scene *scene,
                      struct stored_picture *stored, struct error *err)
{
    struct picture *picture = picture_new(scene, PIXELS_INDEXED, store->encoding.threads);
    struct picture_job job = {.encoding = store->encoding, .source = picture_source(picture)};
    bool added = add_with_thumbnail(store, job, stored, err);
    picture_free(picture);
    return added;
}

/* One thread asks for the rows, from top to bottom. */
struct row_reading {
    struct row_source *rows;
    struct error *err;
    bool has_failed;
};

static void fill_from_rows(void *context, int worker, struct rect area, unsigned char *out,
                           size_t stride)
{
    (void)worker;
    struct row_reading *reading = context;
    size_t size = (size_t)rect_width(area) * sizeof(uint32_t);
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        struct row row = {0};
        if (!reading->has_failed)
            reading->has_failed = !row_source_read_row(reading->rows, y, &row, reading->err);
        if (reading->has_failed)
            memset(out, 0, size);
        else
            memcpy(out, row.colors + area.left, size);
    }
}

bool picture_store_add_side(const struct picture_store *store, struct entry_side side,
                            struct stored_picture *stored, struct error *err)
{
    if (side.scene)
        return add_scene(store, side.scene, stored, err);
    struct position size = row_source_size(side.rows);
    struct row_reading reading = {.rows = side.rows, .err = err};
    struct pixel_source source = {size.x, size.y, PIXELS_RGBA, .context = &reading,
                                  .fill = fill_from_rows};
    struct picture_job job = {
        .encoding = store->encoding, .source = &source, .has_failed = &reading.has_failed};
    job.encoding.threads = 1;
    return add_with_thumbnail(store, job, stored, err);
}
