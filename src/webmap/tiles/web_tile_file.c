#include "webmap/tiles/web_tile_file.h"

#include "base/color.h"
#include "base/crc64.h"
#include "codec/decode.h"
#include "codec/mark.h"
#include "codec/png/png_writer.h"
#include "files/file_source.h"
#include "platform/search.h"
#include "raster/kernels.h"
#include "webmap/tiles/pyramid_levels.h"
#include "webmap/tiles/tile_pixels.h"

#include <inttypes.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The letters' cases make it ancillary, private, and dropped by an editor that changes pixels. */
#define MARK_TYPE "tmRP"
/* The other formats keep the fingerprint and the checksum in the mark that any image has. */
#define TEXT_MARK_START "piece "
#define TEXT_MARK_FORMAT TEXT_MARK_START "%016" PRIx64 " %016" PRIx64

enum { TEXT_MARK_SIZE = sizeof TEXT_MARK_START "0123456789abcdef 0123456789abcdef" - 1 };
enum { MAX_FILE = 5 * MAX_WEB_TILE_SIDE * MAX_WEB_TILE_SIDE };

struct mark {
    uint64_t fingerprint;
    uint64_t checksum; /* It is of all that comes before its chunk. */
};

struct web_tile_encoder {
    struct encode_options options;
    struct png_writer *writer;
    struct byte_sink file; /* It takes the formats other than PNG. */
    const struct kernels *kernels;
    struct pixel_source source;
    struct web_tile_image image; /* It is the one that the source gives. */
    unsigned char *found_indexes;
    struct color_set found_palette;
};

static void fill(void *context, int worker, struct rect area, unsigned char *out, size_t stride)
{
    (void)worker;
    const struct web_tile_encoder *encoder = context;
    size_t count = (size_t)rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        int64_t start = y * encoder->source.width + area.left;
        if (encoder->source.pixel_format == PIXELS_INDEXED)
            memcpy(out, encoder->image.indexes + start, count);
        else if (encoder->source.pixel_format == PIXELS_RGB)
            encoder->kernels->pack_rgb(out, encoder->image.colors + start, count);
        else
            memcpy(out, encoder->image.colors + start, count * PIXELS_RGBA);
    }
}

struct web_tile_encoder *web_tile_encoder_new(struct position size,
                                              const struct encode_options *options)
{
    struct web_tile_encoder *encoder = allocate(1, sizeof *encoder);
    encoder->options = (struct encode_options){.format = options->format,
                                               .small = options->small,
                                               .quality = options->quality,
                                               .threads = 1};
    encoder->writer = png_writer_new(&encoder->options, NULL, NULL);
    encoder->kernels = chosen_kernels();
    encoder->source =
        (struct pixel_source){.width = size.x, .height = size.y, .context = encoder, .fill = fill};
    encoder->found_indexes = allocate_unset((size_t)size.x, (size_t)size.y);
    return encoder;
}

void web_tile_encoder_free(struct web_tile_encoder *encoder)
{
    if (!encoder)
        return;
    png_writer_free(encoder->writer);
    free(encoder->file.held.items);
    free(encoder->found_indexes);
    free(encoder);
}

static size_t pixel_count(const struct web_tile_encoder *encoder)
{
    return (size_t)(encoder->source.width * encoder->source.height);
}

/* Stored PNGs fix their own seeds, which are 0 and 1. */
static uint64_t fingerprint_seed(const struct encode_options *options)
{
    if (options->format == FORMAT_PNG)
        return options->small;
    return (uint64_t)options->quality << 16 | (uint64_t)options->format << 8 | options->small;
}

/* The low half, which pages list, follows the colours alone. */
uint64_t web_tile_fingerprint(const struct web_tile_encoder *encoder,
                              const struct web_tile_image *image)
{
    size_t count = pixel_count(encoder);
    uint64_t fingerprint =
        crc64(fingerprint_seed(&encoder->options), image->colors, count * sizeof *image->colors);
    const struct color_map *palette = image->palette;
    if (!palette)
        return fingerprint;
    uint64_t sum = crc64(0, palette->colors, palette->count * sizeof *palette->colors);
    return fingerprint ^ crc64(sum, image->indexes, count) << 32;
}

static void write_ending(struct png_writer *writer, struct mark mark)
{
    png_writer_put_chunk(writer, MARK_TYPE, &mark, sizeof mark);
    png_writer_put_end(writer);
}

static enum pixel_format direct_format(const struct web_tile_image *image)
{
    return image->coverage == COVERS_ALL ? PIXELS_RGB : PIXELS_RGBA;
}

static void use_palette(struct pixel_source *source, const uint32_t *colors, size_t count)
{
    source->pixel_format = PIXELS_INDEXED;
    source->palette_size = count;
    memcpy(source->palette, colors, sizeof source->palette);
}

static void choose_png_pixel_format(struct web_tile_encoder *encoder)
{
    struct web_tile_image *image = &encoder->image;
    if (image->palette) {
        use_palette(&encoder->source, image->palette->colors, image->palette->count);
        return;
    }
    struct color_set *found = &encoder->found_palette;
    memset(found, 0, sizeof *found);
    image->indexes = encoder->found_indexes;
    if (tile_index_colors(found, image->colors, pixel_count(encoder), encoder->found_indexes))
        use_palette(&encoder->source, found->colors, found->count);
    else
        encoder->source.pixel_format = direct_format(image);
}

static const struct bytes *encode_as_png(struct web_tile_encoder *encoder, uint64_t fingerprint)
{
    struct pixel_source *source = &encoder->source;
    choose_png_pixel_format(encoder);
    source->has_unordered_palette =
        source->pixel_format == PIXELS_INDEXED && !encoder->options.small;
    const struct bytes *file = png_writer_bytes(encoder->writer);
    png_writer_put_header(encoder->writer, source, 0);
    png_writer_put_pixels(encoder->writer, source);
    write_ending(encoder->writer, (struct mark){fingerprint, crc64(0, file->items, file->count)});
    return file;
}

/* Returns NULL if the file has none. */
static const unsigned char *find_text_mark(const struct bytes *file)
{
    struct image_mark mark;
    if (!image_mark_read(file->items, file->count, &mark))
        return NULL;
    const char *text = strstr(mark.text, TEXT_MARK_START);
    if (!text || strlen(text) != TEXT_MARK_SIZE)
        return NULL;
    return find_bytes(file->items, file->count, text, TEXT_MARK_SIZE);
}

/* Makes the text that belongs at `place`. Its checksum is of all the file but that text. */
static void make_text_mark(const struct bytes *file, const unsigned char *place,
                           uint64_t fingerprint, char text[TEXT_MARK_SIZE + 1])
{
    size_t start = (size_t)(place - file->items), end = start + TEXT_MARK_SIZE;
    uint64_t checksum = crc64(crc64(0, file->items, start), file->items + end, file->count - end);
    snprintf(text, TEXT_MARK_SIZE + 1, TEXT_MARK_FORMAT, fingerprint, checksum);
}

static const struct bytes *encode_with_text_mark(struct web_tile_encoder *encoder,
                                                 uint64_t fingerprint, struct error *err)
{
    char text[TEXT_MARK_SIZE + 1];
    snprintf(text, sizeof text, TEXT_MARK_FORMAT, fingerprint, UINT64_C(0));
    struct encode_options options = encoder->options;
    options.fingerprint = text;
    encoder->source.pixel_format = direct_format(&encoder->image);
    struct bytes *file = &encoder->file.held;
    file->count = 0;
    if (!image_encode(&encoder->source, &options, &encoder->file, err))
        return NULL;
    const unsigned char *place = find_text_mark(file);
    make_text_mark(file, place, fingerprint, text);
    memcpy(file->items + (place - file->items), text, TEXT_MARK_SIZE);
    return file;
}

/* A JPEG is transparent nowhere, and the page shows none of it beyond the picture. Black there
 * would still bleed into the picture's edge, so the edge is repeated. The caller frees the copy. */
static uint32_t *with_edges_repeated(const struct web_tile_encoder *encoder, const uint32_t *colors)
{
    size_t width = (size_t)encoder->source.width, count = pixel_count(encoder);
    uint32_t *filled = allocate_unset(count, sizeof *filled);
    for (size_t i = 0; i < count; i++) {
        if (alpha_of(colors[i]) || !i)
            filled[i] = colors[i] | COLOR_OPAQUE;
        else
            filled[i] = filled[i < width ? i - 1 : i - width];
    }
    return filled;
}

const struct bytes *web_tile_encode(struct web_tile_encoder *encoder,
                                    const struct web_tile_image *image, uint64_t fingerprint,
                                    struct error *err)
{
    encoder->image = *image;
    if (encoder->options.format == FORMAT_PNG)
        return encode_as_png(encoder, fingerprint);
    if (image->coverage == COVERS_ALL || encoder->options.format != FORMAT_JPEG)
        return encode_with_text_mark(encoder, fingerprint, err);
    uint32_t *filled = with_edges_repeated(encoder, image->colors);
    encoder->image = (struct web_tile_image){.colors = filled, .coverage = COVERS_ALL};
    const struct bytes *file = encode_with_text_mark(encoder, fingerprint, err);
    free(filled);
    return file;
}

/* Writes the ending that the file should have, and compares. */
static bool read_png_mark(const struct bytes *file, uint64_t *fingerprint)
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

static bool read_mark(const struct bytes *file, uint64_t *fingerprint)
{
    const unsigned char *place = find_text_mark(file);
    if (!place)
        return read_png_mark(file, fingerprint);
    char text[TEXT_MARK_SIZE + 1] = {0};
    memcpy(text, place, TEXT_MARK_SIZE);
    *fingerprint = strtoull(text + strlen(TEXT_MARK_START), NULL, 16);
    make_text_mark(file, place, *fingerprint, text);
    return !memcmp(text, place, TEXT_MARK_SIZE);
}

/* It is empty if it cannot be read, or is too large for a web tile. The caller frees the items. */
static struct bytes read_file(const char *path)
{
    struct bytes file = {0};
    struct error ignored;
    int64_t size = file_size(&disk_files, path);
    if (size > 0 && size < MAX_FILE && !file_read_whole(&disk_files, path, &file, &ignored))
        file.count = 0;
    return file;
}

static bool read_file_mark(const char *path, uint64_t *fingerprint)
{
    struct bytes file = read_file(path);
    bool found = file.count && read_mark(&file, fingerprint);
    free(file.items);
    return found;
}

bool web_tile_file_is_intact(const char *path)
{
    uint64_t fingerprint;
    return read_file_mark(path, &fingerprint);
}

bool web_tile_file_is_current(const char *path, uint64_t fingerprint)
{
    uint64_t old;
    return read_file_mark(path, &old) && old == fingerprint;
}

static bool fits_web_tile(void *context, const struct bitmap *size)
{
    (void)context;
    return max64(size->width, size->height) <= MAX_WEB_TILE_SIDE;
}

/* The result is all zero unless the file is an image no larger than a web tile. */
static struct bitmap decode(const struct bytes *file)
{
    struct encoded_image image = {
        .data = file->items, .size = file->count, .size_check.accepts = fits_web_tile};
    struct bitmap bitmap;
    struct error ignored;
    image_decode_straight(image, &bitmap, &ignored);
    return bitmap.pixels ? bitmap : (struct bitmap){0};
}

bool web_tile_file_shows(const char *path, enum image_format format, uint32_t hash)
{
    struct bytes file = read_file(path);
    struct bitmap bitmap = decode(&file);
    size_t count = (size_t)(bitmap.width * bitmap.height);
    /* Optimisers change the colour of what cannot be seen. */
    for (size_t i = 0; i < count; i++)
        if (!alpha_of(bitmap.pixels[i]))
            bitmap.pixels[i] = 0;
    bool shows = false;
    for (int small = 0; count && small <= 1; small++) {
        uint64_t seed =
            fingerprint_seed(&(struct encode_options){.format = format, .small = small});
        shows |= web_tile_hash(crc64(seed, bitmap.pixels, count * sizeof(uint32_t))) == hash;
    }
    free(bitmap.pixels);
    free(file.items);
    return shows;
}

static bool starts_as_png_of_side(const struct bytes *file, int64_t side)
{
    enum { AT_WIDTH = 16, AT_HEIGHT = 20, START_SIZE = 24 };
    unsigned char wanted[START_SIZE] = PNG_SIGNATURE "\0\0\0\rIHDR";
    png_save_uint_32(wanted + AT_WIDTH, (uint32_t)side);
    png_save_uint_32(wanted + AT_HEIGHT, (uint32_t)side);
    return !memcmp(file->items, wanted, file->count < START_SIZE ? file->count : START_SIZE);
}

bool web_tile_file_is_damaged(const char *path, int64_t side)
{
    struct bytes file = read_file(path);
    bool is_damaged = false;
    if (file.count && (starts_as_png_of_side(&file, side) || find_text_mark(&file))) {
        struct bitmap bitmap = decode(&file);
        is_damaged = !bitmap.pixels;
        free(bitmap.pixels);
    }
    free(file.items);
    return is_damaged;
}
