/* PNG source images. Nearly all atlases are flawless 8-bit RGB, RGBA or indexed files, and those
 * are unpacked here, within the memory of the bitmap. Any other file goes to libpng, which alone
 * decides what is damage. */
#include "base/color.h"
#include "codec/decode.h"
#include "codec/palette/pack_indexes.h"
#include "codec/png/chunk.h"
#include "codec/png/png_rows.h"
#include "codec/png/row_filter.h"
#include "codec/png/unfilter.h"

#include <ctype.h>
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { ANCILLARY_BIT = 0x20 };
/* Places in the file. */
enum {
    AT_HEADER = 8,
    AT_WIDTH = 16,
    AT_HEIGHT = 20,
    AT_DEPTH = 24,
    AT_COLOR_TYPE = 25,
    AT_METHODS = 26, /* of compression, filtering and interlacing */
    HEADER_END = 33,
};

/* The chunks that shape the pixels, in the order that they must have. */
enum stage { AFTER_HEADER, AFTER_PALETTE, AFTER_ALPHAS, IN_PIXELS, AFTER_PIXELS };

struct plain_png {
    int depth, color_type;
    enum stage stage;
    uint32_t palette[PNG_MAX_PALETTE_LENGTH];
    size_t color_count;
    struct bytes packed_rows;
};

/* False if there is no whole chunk at `start`, or its type is not made of letters. */
static bool find_chunk(struct encoded_image image, size_t start, struct png_chunk *chunk)
{
    if (!png_chunk_find(image.data, image.size, start, chunk))
        return false;
    for (int i = 0; i < 4; i++)
        if (chunk->type[i] > 'z' || !isalpha(chunk->type[i]))
            return false;
    return true;
}

static bool has_sound_header(struct encoded_image image)
{
    struct png_chunk header;
    if (!find_chunk(image, AT_HEADER, &header))
        return false;
    return !memcmp(image.data, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) && png_chunk_is(header, "IHDR") &&
           AT_HEADER + PNG_CHUNK_FRAME_SIZE + header.size == HEADER_END &&
           png_chunk_has_right_sum(header);
}

static bool take_palette(struct plain_png *png, struct png_chunk chunk)
{
    png->color_count = chunk.size / 3;
    if (png->stage != AFTER_HEADER || chunk.size % 3 || !png->color_count ||
        png->color_count > 1U << png->depth)
        return false;
    for (size_t i = 0; i < PNG_MAX_PALETTE_LENGTH; i++)
        png->palette[i] = COLOR_OPAQUE;
    for (size_t i = 0; i < png->color_count; i++)
        png->palette[i] =
            rgba(chunk.data[3 * i], chunk.data[3 * i + 1], chunk.data[3 * i + 2], 255);
    png->stage = AFTER_PALETTE;
    return true;
}

static bool take_alphas(struct plain_png *png, struct png_chunk chunk)
{
    if (png->stage != AFTER_PALETTE || png->color_type != PNG_COLOR_TYPE_PALETTE ||
        chunk.size > png->color_count)
        return false;
    for (size_t i = 0; i < chunk.size; i++)
        png->palette[i] = with_alpha(png->palette[i], chunk.data[i]);
    png->stage = AFTER_ALPHAS;
    return true;
}

static bool take_pixels(struct plain_png *png, struct png_chunk chunk)
{
    bool lacks_palette = png->color_type == PNG_COLOR_TYPE_PALETTE && !png->color_count;
    if (png->stage == AFTER_PIXELS || lacks_palette)
        return false;
    bytes_append(&png->packed_rows, chunk.data, chunk.size);
    png->stage = IN_PIXELS;
    return true;
}

static bool take_chunk(struct plain_png *png, struct png_chunk chunk)
{
    if (png_chunk_is(chunk, "IDAT"))
        return png_chunk_has_right_sum(chunk) && take_pixels(png, chunk);
    if (png_chunk_is(chunk, "PLTE"))
        return png_chunk_has_right_sum(chunk) && take_palette(png, chunk);
    if (png_chunk_is(chunk, "tRNS"))
        return png_chunk_has_right_sum(chunk) && take_alphas(png, chunk);
    if (png->stage == IN_PIXELS)
        png->stage = AFTER_PIXELS;
    return chunk.type[0] & ANCILLARY_BIT;
}

/* False if anything about the file is out of the ordinary. */
static bool read_chunks(struct encoded_image image, struct plain_png *png)
{
    png->depth = image.data[AT_DEPTH];
    png->color_type = image.data[AT_COLOR_TYPE];
    bool is_indexed =
        png->color_type == PNG_COLOR_TYPE_PALETTE && png->depth && 8 % png->depth == 0;
    bool is_direct = png->depth == 8 && (png->color_type == PNG_COLOR_TYPE_RGB ||
                                         png->color_type == PNG_COLOR_TYPE_RGBA);
    if (!(is_indexed || is_direct) || memcmp(image.data + AT_METHODS, "\0\0\0", 3) != 0)
        return false;
    struct png_chunk chunk;
    for (size_t start = HEADER_END; find_chunk(image, start, &chunk);
         start += PNG_CHUNK_FRAME_SIZE + chunk.size) {
        if (png_chunk_is(chunk, "IEND"))
            return png->packed_rows.count > 0;
        if (!take_chunk(png, chunk))
            return false;
    }
    return false;
}

/* False unless they have exactly that size. */
static bool inflate_rows(struct bytes packed, unsigned char *rows, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, packed.items, packed.count, rows, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

static bool unfilter_indexed(const struct plain_png *png, const unsigned char *rows,
                             size_t row_size, int64_t height, struct bitmap *bitmap)
{
    unsigned char *two_rows = allocate(2, row_size);
    bool sound = true;
    for (int64_t y = 0; sound && y < height; y++) {
        unsigned char *indexes = two_rows + (y % 2 ? row_size : 0);
        const unsigned char *above = two_rows + (y % 2 ? 0 : row_size);
        sound = png_unfilter_bytes(rows, above, row_size, indexes);
        look_up_indexes(indexes, png->depth, png->palette, (size_t)bitmap->width,
                        bitmap->pixels + y * bitmap->width);
        rows += 1 + row_size;
    }
    free(two_rows);
    return sound;
}

/* The rows are inflated towards the end of the bitmap's memory, where its pixels, which are no
 * smaller, never catch up with them. */
static bool unpack_plain(const struct plain_png *png, int64_t unwanted_rows, struct bitmap *bitmap)
{
    size_t width = (size_t)bitmap->width, height = (size_t)(bitmap->height - unwanted_rows);
    bool is_indexed = png->color_type == PNG_COLOR_TYPE_PALETTE;
    size_t pixel_size = png->color_type == PNG_COLOR_TYPE_RGB ? 3 : 4;
    size_t row_size = is_indexed ? packed_indexes_size(width, png->depth) : width * pixel_size;
    size_t rows_size = (1 + row_size) * (size_t)bitmap->height;
    size_t lead = (width * sizeof *bitmap->pixels - row_size) * height;
    /* One more byte is read after the last RGB pixel. */
    bitmap->pixels = allocate_unset(lead + rows_size + 1, 1);
    unsigned char *rows = (unsigned char *)bitmap->pixels + lead;
    if (!inflate_rows(png->packed_rows, rows, rows_size))
        return false;
    rows[rows_size] = 0;
    for (size_t start = (1 + row_size) * height; start < rows_size; start += 1 + row_size)
        if (rows[start] > FILTER_PAETH)
            return false;
    if (is_indexed)
        return unfilter_indexed(png, rows, row_size, (int64_t)height, bitmap);
    return png_unfilter_colors(rows, width, height, pixel_size, bitmap->pixels);
}

static bool decode_plain(struct encoded_image image, struct bitmap *bitmap)
{
    struct plain_png png = {0};
    LIST_RESERVE(png.packed_rows, image.size);
    bool done = read_chunks(image, &png);
    if (done && png.color_type == PNG_COLOR_TYPE_PALETTE)
        color_map_take(image.palette, png.palette, png.color_count);
    if (done)
        done = unpack_plain(&png, image.unwanted_rows, bitmap);
    free(png.packed_rows.items);
    if (!done) {
        free(bitmap->pixels);
        bitmap->pixels = NULL;
    }
    return done;
}

static bool decode_with_libpng(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct position size;
    struct byte_source *source = byte_source_of_memory(image.data, image.size);
    struct png_rows *rows = png_rows_new(source, PNG_PIXEL_CHECKSUMS, &size, err);
    bool sound = rows != NULL;
    if (sound)
        sound = bitmap_set_size(bitmap, size.x, size.y, err);
    if (sound && image_wants_pixels(image, bitmap)) {
        png_rows_give_indexes(rows, image.palette);
        bitmap->pixels = allocate_unset((size_t)(size.x * size.y), sizeof *bitmap->pixels);
        for (int64_t y = 0; sound && y < size.y; y++)
            sound = png_rows_next(rows, bitmap->pixels + y * size.x, err);
    }
    png_rows_free(rows);
    byte_source_close(source);
    return sound;
}

bool decode_png(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    if (has_sound_header(image)) {
        if (!bitmap_set_size(bitmap, png_get_uint_32(image.data + AT_WIDTH),
                             png_get_uint_32(image.data + AT_HEIGHT), err))
            return false;
        if (!image_wants_pixels(image, bitmap))
            return true;
        if (decode_plain(image, bitmap))
            return true;
        image.size_check = (struct size_check){0};
    }
    return decode_with_libpng(image, bitmap, err);
}
