/* Writes BMP and TGA through stb_image_write. A BMP with a palette, which stb lacks, is ours. */
#include "base/memory.h"
#include "codec/encode.h"
#include "codec/mark.h"
#include "codec/palette/pack_indexes.h"
#include "codec/stb.h"

#include <stdlib.h>
#include <string.h>

/* stb knows nothing of the mark, so its header is amended as it passes, a field at a time. */
struct stb_output {
    struct image_mark mark;
    struct byte_sink *sink;
    size_t offset;
};

static void write_bmp_part(void *context, void *data, int size)
{
    enum { AT_FILE_SIZE = 2 };
    struct stb_output *out = context;
    uint32_t file_size;
    if (out->offset == AT_FILE_SIZE) {
        memcpy(&file_size, data, sizeof file_size);
        file_size += (uint32_t)out->mark.length + 1;
        data = &file_size;
    }
    sink_append(out->sink, data, (size_t)size);
    out->offset += (size_t)size;
}

/* The first byte is the length of the image id, which follows the header. */
static void write_tga_part(void *context, void *data, int size)
{
    enum { TGA_HEADER_SIZE = 18 };
    struct stb_output *out = context;
    unsigned char id_length = (unsigned char)out->mark.length;
    sink_append(out->sink, out->offset ? data : &id_length, (size_t)size);
    out->offset += (size_t)size;
    if (out->offset == TGA_HEADER_SIZE)
        sink_text(out->sink, out->mark.text);
}

enum { FILE_HEADER_SIZE = 14, INFO_HEADER_SIZE = 40, ENTRY_SIZE = 4, ROW_ALIGNMENT = 4 };

/* Few programs read a BMP of 2 bits a pixel. */
static int bmp_depth(size_t palette_size)
{
    int depth = index_depth(palette_size);
    return depth == 2 ? 4 : depth;
}

static void write_indexed_bmp(const struct whole_picture *picture, const struct stb_output *out)
{
    static const unsigned char padding[ROW_ALIGNMENT];
    const struct pixel_source *source = picture->source;
    uint32_t color_count = (uint32_t)source->palette_size;
    int depth = bmp_depth(color_count);
    size_t row_size = packed_indexes_size((size_t)source->width, depth);
    size_t padding_size = -row_size % ROW_ALIGNMENT;
    uint32_t pixel_offset = FILE_HEADER_SIZE + INFO_HEADER_SIZE + color_count * ENTRY_SIZE;
    uint32_t pixels_size = (uint32_t)((row_size + padding_size) * (size_t)source->height);
    uint32_t planes_and_depth = 1 | (uint32_t)depth << 16;
    uint32_t file_size = pixel_offset + pixels_size + (uint32_t)out->mark.length + 1;
    uint32_t file_header[] = {file_size, 0, pixel_offset};
    uint32_t info_header[INFO_HEADER_SIZE / sizeof(uint32_t)] = {
        INFO_HEADER_SIZE, (uint32_t)source->width, (uint32_t)source->height,
        planes_and_depth, [5] = pixels_size,       [8] = color_count};
    sink_text(out->sink, "BM");
    sink_append(out->sink, file_header, sizeof file_header);
    sink_append(out->sink, info_header, sizeof info_header);
    for (size_t i = 0; i < color_count; i++) {
        uint32_t entry = with_alpha(swap_red_and_blue(source->palette[i]), 0);
        sink_append(out->sink, &entry, sizeof entry);
    }
    for (size_t y = (size_t)source->height; y--;) {
        unsigned char *row = picture->pixels + y * picture->stride;
        if (depth < 8)
            pack_indexes(row, (size_t)source->width, depth, row);
        sink_append(out->sink, row, row_size);
        sink_append(out->sink, padding, padding_size);
    }
}

bool encode_bmp(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct stb_output out = {.mark = image_mark_make(options->fingerprint), .sink = sink};
    if (source->pixel_format == PIXELS_INDEXED)
        write_indexed_bmp(&picture, &out);
    else
        stbi_write_bmp_to_func(write_bmp_part, &out, (int)source->width, (int)source->height,
                               (int)source->pixel_format, picture.pixels);
    free(picture.pixels);
    sink_format(sink, "%s%c", out.mark.text, (char)out.mark.length);
    return sink_flush(sink, err);
}

bool encode_tga(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct stb_output out = {.mark = image_mark_make(options->fingerprint), .sink = sink};
    stbi_write_tga_to_func(write_tga_part, &out, (int)source->width, (int)source->height,
                           (int)source->pixel_format, picture.pixels);
    free(picture.pixels);
    return sink_flush(sink, err);
}
