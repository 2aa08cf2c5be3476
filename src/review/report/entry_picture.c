#include "review/report/entry_parts.h"

#include "base/color.h"
#include "raster/picture.h"

#include <stdlib.h>
#include <string.h>

enum {
    THUMBNAIL_WIDTH = 64,
    THUMBNAIL_HEIGHT = 48,
    THUMBNAIL_QUALITY = 70,
    SAMPLES_A_SIDE = 4, /* A pixel of a thumbnail is the mean of a square of samples. */
    /* The page's list shows a smaller PNG itself. */
    MAX_PIXELS_WITHOUT_THUMBNAIL = 1 << 20,
    /* A smaller picture is not worth the thumbnail that it would need as a mosaic. */
    MIN_PIXELS_AS_MOSAIC = 1 << 16,
    /* A delta that fills less than one square in so many adds little to a whole picture. */
    SMALL_DELTA_SHARE = 64,
};

/* It samples a picture's rows on their way to be stored, so that they are drawn only once. */
struct thumbnail {
    const struct pixel_source *source;
    struct position size;
    /* The picture's column or row for each column or row of samples. */
    int64_t columns[THUMBNAIL_WIDTH * SAMPLES_A_SIDE], rows[THUMBNAIL_HEIGHT * SAMPLES_A_SIDE];
    uint32_t samples[THUMBNAIL_HEIGHT * SAMPLES_A_SIDE][THUMBNAIL_WIDTH * SAMPLES_A_SIDE];
};

static void spread_samples(int64_t *places, int64_t count, int64_t length)
{
    for (int64_t i = 0; i < count; i++)
        places[i] = (2 * i + 1) * length / (2 * count);
}

/* Borrows the source. The caller frees the result. */
static struct thumbnail *thumbnail_new(const struct pixel_source *source)
{
    struct thumbnail *thumbnail = allocate_unset(1, sizeof *thumbnail);
    struct position size = {
        clamp64(source->width * THUMBNAIL_HEIGHT / source->height, 1, THUMBNAIL_WIDTH),
        clamp64(source->height * THUMBNAIL_WIDTH / source->width, 1, THUMBNAIL_HEIGHT)};
    thumbnail->source = source;
    thumbnail->size = size;
    spread_samples(thumbnail->columns, size.x * SAMPLES_A_SIDE, source->width);
    spread_samples(thumbnail->rows, size.y * SAMPLES_A_SIDE, source->height);
    return thumbnail;
}

static uint32_t color_at(const struct pixel_source *source, const unsigned char *row, int64_t x)
{
    const unsigned char *pixel = row + x * source->pixel_format;
    if (source->pixel_format == PIXELS_INDEXED)
        return source->palette[*pixel];
    return rgba(pixel[0], pixel[1], pixel[2], source->pixel_format == PIXELS_RGBA ? pixel[3] : 255);
}

/* Threads may fill different areas at once. */
static void fill_and_sample(void *context, int worker, struct rect area, unsigned char *pixels,
                            size_t stride)
{
    struct thumbnail *thumbnail = context;
    thumbnail->source->fill(thumbnail->source->context, worker, area, pixels, stride);
    for (int64_t down = 0; down < thumbnail->size.y * SAMPLES_A_SIDE; down++) {
        int64_t y = thumbnail->rows[down];
        if (y < area.top || y >= area.bottom)
            continue;
        const unsigned char *row = pixels + (size_t)(y - area.top) * stride;
        for (int64_t across = 0; across < thumbnail->size.x * SAMPLES_A_SIDE; across++) {
            int64_t x = thumbnail->columns[across];
            if (x >= area.left && x < area.right)
                thumbnail->samples[down][across] = color_at(thumbnail->source, row, x - area.left);
        }
    }
}

/* Each sample's colour counts as much as it is opaque. */
static uint32_t average_at(const struct thumbnail *thumbnail, int64_t x, int64_t y)
{
    uint32_t sums[4] = {0}, count = SAMPLES_A_SIDE * SAMPLES_A_SIDE;
    for (int64_t down = y * SAMPLES_A_SIDE; down < (y + 1) * SAMPLES_A_SIDE; down++)
        for (int64_t across = x * SAMPLES_A_SIDE; across < (x + 1) * SAMPLES_A_SIDE; across++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += channel_of(premultiply(thumbnail->samples[down][across]), channel);
    return unpremultiply(rgba(sums[0] / count, sums[1] / count, sums[2] / count, sums[3] / count));
}

/* It is lossy, since a lossless thumbnail could be a third as large as the picture. */
static bool add_thumbnail(struct report_folder *folder, const struct thumbnail *thumbnail,
                          struct part_name *name, struct error *err)
{
    uint32_t colors[THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT];
    for (int64_t y = 0; y < thumbnail->size.y; y++)
        for (int64_t x = 0; x < thumbnail->size.x; x++)
            colors[y * thumbnail->size.x + x] = average_at(thumbnail, x, y);
    struct encode_options lossy = {
        .format = FORMAT_WEBP, .quality = THUMBNAIL_QUALITY, .threads = 1};
    return report_folder_add_colors(folder, colors, thumbnail->size, &lossy, name, err);
}

static bool add_png(struct report_folder *folder, const struct pixel_source *source,
                    const struct encode_options *encoding, struct stored_picture *stored,
                    struct error *err)
{
    if (source->width * source->height <= MAX_PIXELS_WITHOUT_THUMBNAIL)
        return report_folder_add_image(folder, source, encoding, &stored->png, err);
    struct thumbnail *thumbnail = thumbnail_new(source);
    struct pixel_source sampled = *source;
    sampled.context = thumbnail;
    sampled.fill = fill_and_sample;
    bool is_added = report_folder_add_image(folder, &sampled, encoding, &stored->png, err) &&
                    add_thumbnail(folder, thumbnail, &stored->thumbnail, err);
    free(thumbnail);
    return is_added;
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

/* Leaves `stored` as it was if so few swatches repeat that a PNG would be smaller. */
static bool try_mosaic(const struct picture_store *store, const struct pixel_source *rows,
                       struct tile_lattice lattice, struct stored_picture *stored,
                       struct error *err)
{
    struct thumbnail *thumbnail = thumbnail_new(rows);
    struct mosaic_builder *builder =
        mosaic_builder_new(store->sheets, stored->size, lattice, false);
    for (int64_t y = 0; y < rows->height; y++) {
        uint32_t *run = mosaic_open_run(builder, y, 0, rows->width);
        fill_and_sample(thumbnail, 0, rect_at(0, y, rows->width, 1), (unsigned char *)run, 0);
    }
    struct mosaic mosaic = mosaic_finish(builder);
    bool is_sound = true;
    if (4 * mosaic.distinct_swatches <= 3 * mosaic.filled_squares) {
        stored->mosaic = mosaic;
        is_sound = add_thumbnail(store->folder, thumbnail, &stored->thumbnail, err);
    }
    mosaic_builder_free(builder);
    free(thumbnail);
    return is_sound;
}

/* A PNG is a file that the reviewer can use, but it repeats each tile wherever that is drawn. So
 * a picture is kept as a mosaic if its delta is large, so that the two cost about one PNG. */
bool entry_picture_add(const struct picture_store *store, struct entry_side side,
                       struct tile_lattice lattice, const struct mosaic *delta,
                       struct stored_picture *stored, struct error *err)
{
    stored->size = row_source_size(side.rows);
    struct row_reading reading = {.rows = side.rows, .err = err};
    struct pixel_source rows = {stored->size.x, stored->size.y, PIXELS_RGBA, .context = &reading,
                                .fill = fill_from_rows};
    bool wants_mosaic = delta->filled_squares * SMALL_DELTA_SHARE > delta->square_count &&
                        rows.width * rows.height >= MIN_PIXELS_AS_MOSAIC;
    if (wants_mosaic && (!try_mosaic(store, &rows, lattice, stored, err) || reading.has_failed))
        return false;
    if (stored->mosaic.columns)
        return true;
    /* Drawing a scene again gives a palette where one will do, and so a far smaller file. */
    struct encode_options encoding = store->encoding;
    struct picture *picture =
        side.scene ? picture_new(side.scene, PIXELS_INDEXED, encoding.threads) : NULL;
    if (!picture)
        encoding.threads = 1;
    bool is_added =
        add_png(store->folder, picture ? picture_source(picture) : &rows, &encoding, stored, err);
    if (picture)
        picture_free(picture);
    return is_added && !reading.has_failed;
}
