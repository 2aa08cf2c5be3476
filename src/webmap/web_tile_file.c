#include "webmap/web_tile_file.h"

#include "base/crc64.h"
#include "codec/palette/color_set.h"
#include "codec/png/png_writer.h"
#include "files/file_source.h"
#include "raster/kernels.h"
#include "webmap/pyramid_levels.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* The letters' cases make it ancillary, private, and dropped by an editor that changes pixels. */
#define MARK_TYPE "tmRP"

enum { MAX_FILE = 5 * MAX_WEB_TILE_SIDE * MAX_WEB_TILE_SIDE };

struct mark {
    uint64_t fingerprint;
    uint64_t checksum; /* of all that comes before its chunk */
};

struct web_tile_encoder {
    struct encode_options options;
    struct png_writer *writer;
    const struct kernels *kernels;
    struct pixel_source source;
    const uint32_t *colors;
    unsigned char *indexes;
    struct color_set palette;
};

static void fill(void *context, int worker, struct rect area, unsigned char *out, size_t stride)
{
    (void)worker;
    const struct web_tile_encoder *encoder = context;
    size_t count = (size_t)rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        int64_t start = y * encoder->source.width + area.left;
        if (encoder->source.pixel_format == PIXELS_INDEXED)
            memcpy(out, encoder->indexes + start, count);
        else if (encoder->source.pixel_format == PIXELS_RGB)
            encoder->kernels->pack_rgb(out, encoder->colors + start, count);
        else
            memcpy(out, encoder->colors + start, count * PIXELS_RGBA);
    }
}

struct web_tile_encoder *web_tile_encoder_new(int64_t side, bool small)
{
    struct web_tile_encoder *encoder = allocate(1, sizeof *encoder);
    encoder->options = (struct encode_options){.small = small, .threads = 1};
    encoder->writer = png_writer_new(&encoder->options, NULL, NULL);
    encoder->kernels = chosen_kernels();
    encoder->source =
        (struct pixel_source){.width = side, .height = side, .context = encoder, .fill = fill};
    encoder->indexes = allocate((size_t)side, (size_t)side);
    return encoder;
}

void web_tile_encoder_free(struct web_tile_encoder *encoder)
{
    if (!encoder)
        return;
    png_writer_free(encoder->writer);
    free(encoder->indexes);
    free(encoder);
}

static size_t pixel_count(const struct web_tile_encoder *encoder)
{
    return (size_t)(encoder->source.width * encoder->source.height);
}

uint64_t web_tile_fingerprint(const struct web_tile_encoder *encoder, const uint32_t *colors)
{
    return crc64(encoder->options.small, colors, pixel_count(encoder) * sizeof *colors);
}

static void write_ending(struct png_writer *writer, struct mark mark)
{
    png_writer_put_chunk(writer, MARK_TYPE, &mark, sizeof mark);
    png_writer_put_end(writer);
}

const struct bytes *web_tile_encode(struct web_tile_encoder *encoder, const uint32_t *colors,
                                    bool opaque, uint64_t fingerprint)
{
    struct pixel_source *source = &encoder->source;
    encoder->colors = colors;
    memset(&encoder->palette, 0, sizeof encoder->palette);
    bool indexed =
        color_set_index(&encoder->palette, colors, pixel_count(encoder), encoder->indexes);
    enum pixel_format direct_format = opaque ? PIXELS_RGB : PIXELS_RGBA;
    source->pixel_format = indexed ? PIXELS_INDEXED : direct_format;
    source->palette_size = encoder->palette.count;
    memcpy(source->palette, encoder->palette.colors, sizeof source->palette);

    const struct bytes *file = png_writer_bytes(encoder->writer);
    png_writer_put_header(encoder->writer, source, 0);
    png_writer_put_pixels(encoder->writer, source);
    write_ending(encoder->writer, (struct mark){fingerprint, crc64(0, file->items, file->count)});
    return file;
}

/* Writes the ending that the file should have, and compares. */
static bool find_mark(const struct bytes *file, uint64_t *fingerprint)
{
    enum { ENDING_SIZE = sizeof(struct mark) + 2 * (size_t)PNG_CHUNK_FRAME_SIZE };
    if (file->count < ENDING_SIZE)
        return false;
    size_t body_size = file->count - ENDING_SIZE;
    memcpy(fingerprint, file->items + body_size + PNG_CHUNK_HEAD_SIZE, sizeof *fingerprint);
    struct png_writer *writer = png_writer_new(&(struct encode_options){0}, NULL, NULL);
    write_ending(writer, (struct mark){*fingerprint, crc64(0, file->items, body_size)});
    bool intact = !memcmp(png_writer_bytes(writer)->items, file->items + body_size, ENDING_SIZE);
    png_writer_free(writer);
    return intact;
}

bool web_tile_file_read_mark(const char *path, uint64_t *fingerprint)
{
    if (file_size(&disk_files, path) >= MAX_FILE)
        return false;
    struct error ignored;
    struct bytes file = {0};
    bool found = file_read_whole(&disk_files, path, &file, &ignored);
    if (found)
        found = find_mark(&file, fingerprint);
    free(file.items);
    return found;
}

bool web_tile_file_has_side(const char *path, int64_t side)
{
    enum { AT_WIDTH = 16, AT_HEIGHT = 20, START_SIZE = 24 };
    unsigned char wanted[START_SIZE] = PNG_SIGNATURE "\0\0\0\rIHDR", found[START_SIZE];
    png_save_uint_32(wanted + AT_WIDTH, (uint32_t)side);
    png_save_uint_32(wanted + AT_HEIGHT, (uint32_t)side);
    ptrdiff_t size = file_read_start(&disk_files, path, found, sizeof found);
    return size > 0 && !memcmp(found, wanted, (size_t)size);
}
