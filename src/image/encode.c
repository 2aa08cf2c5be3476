/* The formats whose libraries want the whole picture at once. */
#include "image/encode.h"

#include "base/color.h"
#include "base/memory.h"
#include "base/pipeline.h"
#include "image/gif.h"
#include "image/mark.h"
#include "image/stb.h"

#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/encode.h>

enum { BAND_ROWS = 32, WRITE_SIZE = 256 * 1024 };

struct whole_picture {
    const struct pixel_source *source;
    const struct encode_options *options;
    unsigned char *pixels;
    size_t stride, band_count;
};

/* stb writes a few bytes at a time and cannot be told of a failure. */
struct stb_output {
    enum image_format format;
    struct image_mark mark;
    struct output_file *file;
    struct error *err;
    struct bytes waiting;
    bool started, failed;
};

static void write_bytes(struct stb_output *out, const void *data, size_t size)
{
    if (!out->failed)
        out->failed = !output_file_write(out->file, data, size, out->err);
}

/* stb knows nothing of the mark, so its header is amended. Returns how many of the waiting bytes
 * that has written. */
static size_t amend_header(struct stb_output *out)
{
    enum { TGA_HEADER_SIZE = 18, BMP_FILE_SIZE_PLACE = 2 };
    unsigned char *header = out->waiting.items;
    if (out->format == FORMAT_BMP) {
        uint32_t file_size;
        memcpy(&file_size, header + BMP_FILE_SIZE_PLACE, sizeof file_size);
        file_size += (uint32_t)out->mark.length + 1;
        memcpy(header + BMP_FILE_SIZE_PLACE, &file_size, sizeof file_size);
        return 0;
    }
    header[0] = (unsigned char)out->mark.length;
    write_bytes(out, header, TGA_HEADER_SIZE);
    write_bytes(out, out->mark.text, out->mark.length);
    return TGA_HEADER_SIZE;
}

static void flush(struct stb_output *out)
{
    if (!out->waiting.count)
        return;
    size_t done = out->started ? 0 : amend_header(out);
    out->started = true;
    write_bytes(out, out->waiting.items + done, out->waiting.count - done);
    out->waiting.count = 0;
}

static void write_for_stb(void *context, void *data, int size)
{
    struct stb_output *out = context;
    bytes_append(&out->waiting, data, (size_t)size);
    if (out->waiting.count >= WRITE_SIZE)
        flush(out);
}

static bool write_with_stb(const struct whole_picture *picture, struct output_file *file,
                           struct error *err)
{
    struct stb_output out = {.format = picture->options->format,
                             .mark = image_mark_make(picture->options->fingerprint),
                             .file = file,
                             .err = err};
    int width = (int)picture->source->width, height = (int)picture->source->height;
    int channels = (int)picture->source->layout;
    if (out.format == FORMAT_BMP) {
        stbi_write_bmp_to_func(write_for_stb, &out, width, height, channels, picture->pixels);
        bytes_append(&out.waiting, out.mark.text, out.mark.length);
        LIST_APPEND(out.waiting, (unsigned char)out.mark.length);
    } else {
        stbi_write_tga_to_func(write_for_stb, &out, width, height, channels, picture->pixels);
    }
    flush(&out);
    free(out.waiting.items);
    return !out.failed;
}

static int collect_for_webp(const uint8_t *data, size_t size, const WebPPicture *webp)
{
    bytes_append(webp->custom_ptr, data, size);
    return true;
}

static bool compress_webp(const struct whole_picture *picture, struct bytes *out, struct error *err)
{
    enum { FAST_EFFORT = 0, SMALL_EFFORT = 6 };
    const struct encode_options *options = picture->options;
    WebPConfig config;
    WebPPicture webp;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&webp))
        return FAIL(err, "the installed libwebp does not match this build");
    if (options->quality)
        config.quality = (float)options->quality;
    else
        WebPConfigLosslessPreset(&config, options->small ? SMALL_EFFORT : FAST_EFFORT);
    webp.use_argb = config.lossless;
    webp.width = (int)picture->source->width;
    webp.height = (int)picture->source->height;
    webp.writer = collect_for_webp;
    webp.custom_ptr = out;
    bool encoded = picture->source->layout == LAYOUT_RGB
                       ? WebPPictureImportRGB(&webp, picture->pixels, (int)picture->stride)
                       : WebPPictureImportRGBA(&webp, picture->pixels, (int)picture->stride);
    if (encoded)
        encoded = WebPEncode(&config, &webp);
    if (!encoded)
        error_set(err, "libwebp cannot encode the picture (its error %d); write a PNG instead",
                  (int)webp.error_code);
    WebPPictureFree(&webp);
    return encoded;
}

static void append_little_endian(struct bytes *out, size_t value, int size)
{
    for (int i = 0; i < size; i++)
        LIST_APPEND(*out, (unsigned char)(value >> 8 * i));
}

/* Only WebP's extended form, which starts with VP8X, may hold more than pixels. So this writes
 * that start and the mark, and then the chunks of pixels from libwebp's `plain` file. */
static bool write_marked_webp(const struct bytes *plain, struct image_mark mark,
                              struct output_file *file, struct error *err)
{
    enum { RIFF_HEADER_SIZE = 12, CHUNK_HEAD_SIZE = 8, VP8X_SIZE = 10, ALPHA_FLAG = 0x10 };
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(plain->items, plain->count, &features) != VP8_STATUS_OK)
        return FAIL(err, "libwebp cannot read what it has encoded; write a PNG instead");
    size_t start = RIFF_HEADER_SIZE;
    if (!memcmp(plain->items + start, "VP8X", 4))
        start += CHUNK_HEAD_SIZE + VP8X_SIZE;
    size_t pixels_size = plain->count - start;
    size_t padded_length = mark.length + mark.length % 2;
    size_t head_size = RIFF_HEADER_SIZE + 2 * CHUNK_HEAD_SIZE + VP8X_SIZE + padded_length;

    struct bytes head = {0};
    bytes_append(&head, "RIFF", 4);
    append_little_endian(&head, head_size + pixels_size - CHUNK_HEAD_SIZE, 4);
    bytes_append(&head, "WEBPVP8X", 8);
    append_little_endian(&head, VP8X_SIZE, 4);
    append_little_endian(&head, features.has_alpha ? ALPHA_FLAG : 0, 4);
    append_little_endian(&head, (size_t)features.width - 1, 3);
    append_little_endian(&head, (size_t)features.height - 1, 3);
    bytes_append(&head, WEBP_MARK_CHUNK, 4);
    append_little_endian(&head, mark.length, 4);
    bytes_append(&head, mark.text, padded_length);
    bool written = output_file_write(file, head.items, head.count, err);
    if (written)
        written = output_file_write(file, plain->items + start, pixels_size, err);
    free(head.items);
    return written;
}

static bool write_webp(const struct whole_picture *picture, struct output_file *file,
                       struct error *err)
{
    struct bytes plain = {0};
    bool written = compress_webp(picture, &plain, err);
    if (written)
        written =
            write_marked_webp(&plain, image_mark_make(picture->options->fingerprint), file, err);
    free(plain.items);
    return written;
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

static bool write_gif(const struct whole_picture *picture, struct output_file *file,
                      struct error *err)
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
    struct bytes gif = {0};
    gif_encode_still(palette, image, &gif);
    bool written = output_file_write(file, gif.items, gif.count, err);
    free(gif.items);
    color_table_free(palette);
    tally_free(tally);
    free(colors);
    return written;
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
    bool written;
    if (options->format == FORMAT_WEBP)
        written = write_webp(&picture, file, err);
    else if (options->format == FORMAT_GIF)
        written = write_gif(&picture, file, err);
    else
        written = write_with_stb(&picture, file, err);
    free(picture.pixels);
    return written;
}
