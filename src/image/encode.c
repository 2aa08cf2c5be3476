/* The formats whose libraries want the whole picture at once. */
#include "image/encode.h"

#include "base/color.h"
#include "base/memory.h"
#include "base/pipeline.h"
#include "image/gif.h"
#include "image/stb.h"

#include <stdlib.h>
#include <webp/encode.h>

enum { BAND_ROWS = 32, WRITE_SIZE = 256 * 1024 };

struct whole_picture {
    const struct pixel_source *source;
    const struct encode_options *options;
    unsigned char *pixels;
    size_t stride, band_count;
};

/* stb writes a few bytes at a time and cannot be told of a failure. */
struct buffered_output {
    struct output_file *file;
    struct error *err;
    struct bytes waiting;
    bool failed;
};

static void flush(struct buffered_output *out)
{
    out->failed = out->failed ||
                  !output_file_write(out->file, out->waiting.items, out->waiting.count, out->err);
    out->waiting.count = 0;
}

static void write_for_stb(void *context, void *data, int size)
{
    struct buffered_output *out = context;
    bytes_append(&out->waiting, data, (size_t)size);
    if (out->waiting.count >= WRITE_SIZE)
        flush(out);
}

static void write_with_stb(const struct whole_picture *picture, struct buffered_output *out)
{
    int width = (int)picture->source->width, height = (int)picture->source->height;
    int channels = (int)picture->source->layout;
    if (picture->options->format == FORMAT_BMP)
        stbi_write_bmp_to_func(write_for_stb, out, width, height, channels, picture->pixels);
    else
        stbi_write_tga_to_func(write_for_stb, out, width, height, channels, picture->pixels);
}

static int write_for_webp(const uint8_t *data, size_t size, const WebPPicture *webp)
{
    struct buffered_output *out = webp->custom_ptr;
    out->failed = !output_file_write(out->file, data, size, out->err);
    return !out->failed;
}

static void write_webp(const struct whole_picture *picture, struct buffered_output *out)
{
    enum { FAST_EFFORT = 0, SMALL_EFFORT = 6 };
    const struct encode_options *options = picture->options;
    WebPConfig config;
    WebPPicture webp;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&webp)) {
        out->failed = true;
        error_set(out->err, "the installed libwebp does not match this build");
        return;
    }
    if (options->quality)
        config.quality = (float)options->quality;
    else
        WebPConfigLosslessPreset(&config, options->small ? SMALL_EFFORT : FAST_EFFORT);
    webp.use_argb = config.lossless;
    webp.width = (int)picture->source->width;
    webp.height = (int)picture->source->height;
    webp.writer = write_for_webp;
    webp.custom_ptr = out;
    bool encoded = (picture->source->layout == LAYOUT_RGB
                        ? WebPPictureImportRGB
                        : WebPPictureImportRGBA)(&webp, picture->pixels, (int)picture->stride) &&
                   WebPEncode(&config, &webp);
    if (!encoded && !out->failed) {
        out->failed = true;
        error_set(out->err, "libwebp cannot encode the picture (its error %d); write a PNG instead",
                  (int)webp.error_code);
    }
    WebPPictureFree(&webp);
}

/* The row as GIF can show it. */
static void read_gif_row(const struct whole_picture *picture, int64_t y, uint32_t *colors)
{
    const unsigned char *row = picture->pixels + (size_t)y * picture->stride;
    size_t width = (size_t)picture->source->width, size = picture->source->layout;
    for (size_t x = 0; x < width; x++, row += size)
        colors[x] = rgba(row[0], row[1], row[2], size == LAYOUT_RGBA ? row[3] : 255);
    gif_round_alpha(colors, width);
}

static void write_gif(const struct whole_picture *picture, struct buffered_output *out)
{
    struct gif_image image = {.area =
                                  rect_at(0, 0, picture->source->width, picture->source->height)};
    size_t width = (size_t)picture->source->width;
    uint32_t *colors = allocate(width, sizeof *colors);
    struct tally *tally = tally_new(true);
    for (int64_t y = 0; y < image.area.bottom; y++) {
        read_gif_row(picture, y, colors);
        tally_add(tally, colors, width);
    }
    struct color_table *palette = color_table_new(tally);
    /* Indexes are smaller than the pixels that they replace. */
    image.indexes = picture->pixels;
    for (int64_t y = 0; y < image.area.bottom; y++) {
        read_gif_row(picture, y, colors);
        color_table_index(palette, colors, width, image.indexes + (size_t)y * width);
    }
    gif_encode_still(palette, image, &out->waiting);
    color_table_free(palette);
    tally_free(tally);
    free(colors);
}

static void fill_band(void *context, struct job job)
{
    const struct whole_picture *picture = context;
    const struct pixel_source *source = picture->source;
    int64_t top = (int64_t)job.index * BAND_ROWS;
    struct rect band = {0, top, source->width, min64(top + BAND_ROWS, source->height)};
    source->fill(source->context, job.worker, band, picture->pixels + (size_t)top * picture->stride,
                 picture->stride);
}

static bool report_band(void *context, struct job job)
{
    const struct whole_picture *picture = context;
    /* Encoding, which reports nothing, counts as the second half. */
    progress_note(picture->options->progress,
                  0.5 * (double)(job.index + 1) / (double)picture->band_count);
    return true;
}

bool image_encode(const struct pixel_source *source, const struct encode_options *options,
                  struct output_file *file, struct error *err)
{
    if (options->format == FORMAT_PNG)
        return encode_png(source, options, file, err);
    if (options->format == FORMAT_JPEG)
        return encode_jpeg(source, options, file, err);
    struct whole_picture picture = {
        .source = source,
        .options = options,
        .stride = (size_t)source->width * source->layout,
        .band_count = (size_t)ceil_divide(source->height, BAND_ROWS),
    };
    picture.pixels = allocate_unset((size_t)source->height, picture.stride);
    pipeline_run(
        &(struct pipeline){picture.band_count, options->threads, &picture, fill_band, report_band});
    struct buffered_output out = {.file = file, .err = err};
    if (options->format == FORMAT_WEBP)
        write_webp(&picture, &out);
    else if (options->format == FORMAT_GIF)
        write_gif(&picture, &out);
    else
        write_with_stb(&picture, &out);
    flush(&out);
    free(out.waiting.items);
    free(picture.pixels);
    return !out.failed;
}
