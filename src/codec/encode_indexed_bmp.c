/* Writes a BMP that has a palette, which stb_image_write cannot do. */
#include "base/memory.h"
#include "codec/mark.h"
#include "codec/palette/pack_indexes.h"
#include "codec/whole_picture.h"

#include <stdlib.h>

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

bool encode_indexed_bmp(const struct pixel_source *source, const struct encode_options *options,
                        struct byte_sink *sink, struct error *err)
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
