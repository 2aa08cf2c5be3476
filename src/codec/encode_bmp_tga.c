/* Writes BMP and TGA through stb_image_write, and by itself a BMP with a palette, which stb lacks.
 */
#include "base/memory.h"
#include "codec/encode.h"
#include "codec/mark.h"
#include "codec/palette/pack_indexes.h"
#include "codec/stb.h"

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

enum { FILE_HEADER_SIZE = 14, INFO_HEADER_SIZE = 40, ENTRY_SIZE = 4, ROW_ALIGNMENT = 4 };

/* Few programs read a BMP of 2 bits a pixel. */
static int bmp_depth(size_t palette_size)
{
    int depth = index_depth(palette_size);
    return depth == 2 ? 4 : depth;
}

static size_t row_size_of(const struct pixel_source *source)
{
    size_t size = packed_indexes_size((size_t)source->width, bmp_depth(source->palette_size));
    return (size + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
}

static void append_header(struct bytes *file, const struct pixel_source *source, size_t mark_size)
{
    uint32_t color_count = (uint32_t)source->palette_size;
    uint32_t pixel_offset = FILE_HEADER_SIZE + INFO_HEADER_SIZE + color_count * ENTRY_SIZE;
    uint32_t pixels_size = (uint32_t)(row_size_of(source) * (size_t)source->height);
    uint32_t planes_and_depth = 1 | (uint32_t)bmp_depth(color_count) << 16;
    uint32_t file_header[] = {pixel_offset + pixels_size + (uint32_t)mark_size, 0, pixel_offset};
    uint32_t info_header[INFO_HEADER_SIZE / sizeof(uint32_t)] = {
        INFO_HEADER_SIZE, (uint32_t)source->width, (uint32_t)source->height,
        planes_and_depth, [5] = pixels_size,       [8] = color_count};
    bytes_append(file, "BM", 2);
    bytes_append(file, file_header, sizeof file_header);
    bytes_append(file, info_header, sizeof info_header);
    for (size_t i = 0; i < color_count; i++) {
        uint32_t entry = with_alpha(swap_red_and_blue(source->palette[i]), 0);
        bytes_append(file, &entry, sizeof entry);
    }
}

static void append_rows(struct bytes *file, const struct whole_picture *picture)
{
    static const unsigned char padding[ROW_ALIGNMENT];
    const struct pixel_source *source = picture->source;
    int depth = bmp_depth(source->palette_size);
    size_t width = (size_t)source->width, size = packed_indexes_size(width, depth);
    for (size_t y = (size_t)source->height; y--;) {
        unsigned char *row = picture->pixels + y * picture->stride;
        if (depth < 8)
            pack_indexes(row, width, depth, row);
        bytes_append(file, row, size);
        bytes_append(file, padding, row_size_of(source) - size);
    }
}

static bool encode_indexed_bmp(const struct pixel_source *source,
                               const struct encode_options *options, struct byte_sink *sink,
                               struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct image_mark mark = image_mark_make(options->fingerprint);
    struct bytes file = {0};
    append_header(&file, source, mark.length + 1);
    append_rows(&file, &picture);
    bytes_append(&file, mark.text, mark.length);
    LIST_APPEND(file, (unsigned char)mark.length);
    bool written = sink_write(sink, file.items, file.count, err);
    free(file.items);
    free(picture.pixels);
    return written;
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
