/* stb_image reads PNG, with its two slow steps done here. It is built without its own inflate,
 * which also checks no sum and lets a small file take any amount of memory, and calls ours instead.
 */
#include "base/geometry.h"
#include "base/memory.h"
#include "image/decode.h"
#include "image/stb.h"

#include <isa-l/crc.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME_SIZE = 12, ANCILLARY_BIT = 0x20 };
/* Places in the file. */
enum {
    AT_HEADER = 12,
    AT_WIDTH = 16,
    AT_HEIGHT = 20,
    AT_DEPTH = 24,
    AT_COLOR_TYPE = 25,
    AT_INTERLACE = 28
};
enum { COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6 };
enum row_filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* stb passes no context to inflate. */
static _Thread_local struct {
    size_t width, height;
    size_t pixel_size; /* 0 leaves the filters to stb */
    bool is_damaged;
} current;

static bool check_chunks(struct encoded_image image, struct error *err)
{
    for (size_t start = SIGNATURE_SIZE; start + CHUNK_FRAME_SIZE <= image.size;) {
        size_t length = big_endian_at(image.data + start);
        const unsigned char *type = image.data + start + 4;
        if (length > image.size - start - CHUNK_FRAME_SIZE)
            break;
        if (!memcmp(type, "IEND", 4))
            return true;
        bool shapes_pixels = !(type[0] & ANCILLARY_BIT) || !memcmp(type, "tRNS", 4);
        if (shapes_pixels &&
            crc32_gzip_refl(0, type, length + 4) != big_endian_at(type + 4 + length))
            return FAIL(err, "the PNG is damaged: a checksum is wrong at byte %zu", start);
        start += CHUNK_FRAME_SIZE + length;
    }
    return FAIL(err, "the PNG is truncated");
}

/* The channels of one pixel. Those of an RGB pixel are followed by one that is not used. */
typedef uint8_t samples __attribute__((vector_size(4)));
typedef int16_t lanes __attribute__((vector_size(8)));

static inline lanes load(const unsigned char *bytes)
{
    samples pixel;
    memcpy(&pixel, bytes, sizeof pixel);
    return __builtin_convertvector(pixel, lanes);
}

static inline lanes choose(lanes mask, lanes if_set, lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

static inline lanes magnitude(lanes value)
{
    lanes sign = value >> 15;
    return (value ^ sign) - sign;
}

static inline lanes paeth_prediction(lanes left, lanes above, lanes corner)
{
    lanes to_left = magnitude(above - corner), to_above = magnitude(left - corner);
    lanes to_corner = magnitude(left + above - corner - corner);
    return choose((to_left > to_above) | (to_left > to_corner),
                  choose(to_above > to_corner, corner, above), left);
}

static inline __attribute__((always_inline)) void unfilter_row(enum row_filter filter,
                                                               unsigned char *row,
                                                               const unsigned char *row_above,
                                                               size_t size, size_t pixel_size)
{
    lanes left = {0}, corner = {0};
    for (size_t i = 0; i < size; i += pixel_size) {
        lanes above = load(row_above + i);
        lanes guess = filter == FILTER_SUB       ? left
                      : filter == FILTER_UP      ? above
                      : filter == FILTER_AVERAGE ? (left + above) >> 1
                                                 : paeth_prediction(left, above, corner);
        left = (load(row + i) + guess) & UINT8_MAX;
        corner = above;
        samples pixel = __builtin_convertvector(left, samples);
        memcpy(row + i, &pixel, pixel_size);
    }
}

/* Leaves each row marked as not filtered. stb refuses a filter that is not known. */
static void unfilter(unsigned char *rows)
{
    size_t size = current.width * current.pixel_size;
    unsigned char *zeros = allocate(size + 1, 1);
    const unsigned char *above = zeros;
    for (size_t y = 0; y < current.height && rows[0] <= FILTER_PAETH; y++, rows += 1 + size) {
        if (rows[0] != FILTER_NONE && current.pixel_size == 4)
            unfilter_row(rows[0], rows + 1, above, size, 4);
        else if (rows[0] != FILTER_NONE)
            unfilter_row(rows[0], rows + 1, above, size, 3);
        rows[0] = FILTER_NONE;
        above = rows + 1;
    }
    free(zeros);
}

/* `initial_size` is that of a plain image. Interlacing takes less than three times as much, and
 * some programs leave a little spare data at the end. */
char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size,
                                                   int *outlen, int parse_header)
{
    enum { MOST_SPARE_BYTES = 1024 * 1024 };
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    const int64_t rooms[] = {initial_size, 3 * (int64_t)initial_size + MOST_SPARE_BYTES};
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    unsigned char *rows = NULL;
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(rooms) && result == LIBDEFLATE_INSUFFICIENT_SPACE; i++) {
        size_t room = (size_t)clamp64(rooms[i], 0, INT_MAX);
        rows = reallocate(rows, room + 1, 1); /* load() reads past the last RGB pixel */
        result = (parse_header ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
            inflater, buffer, (size_t)len, rows, room, &size);
    }
    libdeflate_free_decompressor(inflater);
    current.is_damaged = result != LIBDEFLATE_SUCCESS;
    if (current.is_damaged) {
        free(rows);
        return NULL;
    }
    if (current.pixel_size && size >= (1 + current.width * current.pixel_size) * current.height)
        unfilter(rows);
    *outlen = (int)size;
    return (char *)rows;
}

bool decode_png(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    const unsigned char *file = image.data;
    if (!check_chunks(image, err))
        return false;
    current.pixel_size = 0;
    current.is_damaged = false;
    if (image.size > AT_INTERLACE && !memcmp(file + AT_HEADER, "IHDR", 4)) {
        current.width = big_endian_at(file + AT_WIDTH);
        current.height = big_endian_at(file + AT_HEIGHT);
        /* stb hides why it refuses a header, and being too large is one reason. */
        if (!bitmap_set_size(bitmap, (int64_t)current.width, (int64_t)current.height, err))
            return false;
        if (file[AT_DEPTH] == 8 && !file[AT_INTERLACE])
            current.pixel_size = file[AT_COLOR_TYPE] == COLOR_TYPE_RGBA  ? 4
                                 : file[AT_COLOR_TYPE] == COLOR_TYPE_RGB ? 3
                                                                         : 0;
    }
    if (decode_with_stb(image, bitmap, err))
        return true;
    if (current.is_damaged)
        error_set(err, "the PNG is damaged: its pixels do not unpack");
    return false;
}
