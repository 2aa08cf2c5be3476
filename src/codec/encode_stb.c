/* Writes BMP and TGA, through stb_image_write. */
#include "base/memory.h"
#include "codec/mark.h"
#include "codec/stb.h"
#include "codec/whole_picture.h"

#include <stdlib.h>
#include <string.h>

enum { WRITE_SIZE = 256 * 1024 };

/* stb writes a few bytes at a time and cannot be told of a failure. */
struct stb_output {
    enum image_format format;
    struct image_mark mark;
    struct byte_sink *sink;
    struct error *err;
    struct bytes waiting;
    bool started, failed;
};

static void write_bytes(struct stb_output *out, const void *data, size_t size)
{
    if (!out->failed)
        out->failed = !sink_write(out->sink, data, size, out->err);
}

/* stb knows nothing of the mark, so its header is amended. A TGA's is written here, with the mark
 * after it. Returns how many of the waiting bytes have been written. */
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

static bool encode_with_stb(enum image_format format, const struct pixel_source *source,
                            const struct encode_options *options, struct byte_sink *sink,
                            struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct stb_output out = {
        .format = format, .mark = image_mark_make(options->fingerprint), .sink = sink, .err = err};
    int width = (int)source->width, height = (int)source->height;
    int channels = (int)source->pixel_format;
    if (format == FORMAT_BMP) {
        stbi_write_bmp_to_func(write_for_stb, &out, width, height, channels, picture.pixels);
        bytes_append(&out.waiting, out.mark.text, out.mark.length);
        LIST_APPEND(out.waiting, (unsigned char)out.mark.length);
    } else {
        stbi_write_tga_to_func(write_for_stb, &out, width, height, channels, picture.pixels);
    }
    flush(&out);
    free(out.waiting.items);
    free(picture.pixels);
    return !out.failed;
}

bool encode_bmp(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    if (source->pixel_format == PIXELS_INDEXED)
        return encode_indexed_bmp(source, options, sink, err);
    return encode_with_stb(FORMAT_BMP, source, options, sink, err);
}

bool encode_tga(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    return encode_with_stb(FORMAT_TGA, source, options, sink, err);
}
