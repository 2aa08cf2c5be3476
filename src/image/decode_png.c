/* PNG source images. Nearly all large atlases are plain 8-bit RGB or RGBA, and those are unpacked
 * here, within the memory of the bitmap. stb_image reads the other kinds. It is built without its
 * own inflate, which is slow, checks no sum and lets a small file take any amount of memory. */
#include "base/color.h"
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
    AT_METHODS = 26, /* of compression, filtering and interlacing */
    HEADER_END = 29,
};
enum { COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6 };
enum row_filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* Some programs leave a little spare data after the pixels. */
enum { MOST_SPARE_BYTES = 1024 * 1024 };

static _Thread_local bool stb_met_bad_pixels; /* stb passes no context to inflate */

struct chunks {
    struct bytes packed_rows;
    bool is_plain; /* no chunk but the header bears on how to read them */
};

static uint32_t big_endian_at(const unsigned char *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool read_chunks(struct encoded_image image, struct chunks *chunks, struct error *err)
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
        if (!memcmp(type, "IDAT", 4) && chunks->is_plain)
            bytes_append(&chunks->packed_rows, type + 4, length);
        else if (shapes_pixels && start > SIGNATURE_SIZE)
            chunks->is_plain = false;
        start += CHUNK_FRAME_SIZE + length;
    }
    return FAIL(err, "the PNG is truncated");
}

/* The channels of one pixel. Those of an RGB pixel are followed by one that is not used. */
typedef uint8_t samples __attribute__((vector_size(4)));
typedef int16_t lanes __attribute__((vector_size(8)));

static inline lanes load(const void *bytes)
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

/* Whether Paeth's filter only repeats the pixel to the left for the next BLANK_RUN pixels, as it
 * does in the blank parts of an atlas. */
enum { BLANK_RUN = 8 };
static inline bool starts_blank_run(const unsigned char *filtered, const uint32_t *above,
                                    size_t pixel_size)
{
    static const unsigned char zeros[4 * BLANK_RUN];
    return !memcmp(filtered, zeros, pixel_size * BLANK_RUN) &&
           !memcmp(above - 1, above, sizeof *above * BLANK_RUN);
}

/* `out` may overlap `filtered`, if it starts far enough before. */
static inline __attribute__((always_inline)) void
unfilter_with(enum row_filter filter, const unsigned char *filtered, const uint32_t *row_above,
              size_t width, size_t pixel_size, uint32_t *out)
{
    lanes left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++, filtered += pixel_size) {
        while (filter == FILTER_PAETH && x % BLANK_RUN == 1 && x + BLANK_RUN < width &&
               starts_blank_run(filtered, row_above + x, pixel_size)) {
            for (size_t i = 0, color = out[x - 1]; i < BLANK_RUN; i++)
                out[x + i] = (uint32_t)color;
            x += BLANK_RUN;
            filtered += pixel_size * BLANK_RUN;
        }
        lanes above = load(row_above + x);
        lanes guess = filter == FILTER_NONE      ? (lanes){0}
                      : filter == FILTER_SUB     ? left
                      : filter == FILTER_UP      ? above
                      : filter == FILTER_AVERAGE ? (left + above) >> 1
                                                 : paeth_prediction(left, above, corner);
        left = (load(filtered) + guess) & UINT8_MAX;
        corner = above;
        out[x] = (uint32_t) __builtin_convertvector(left, samples) |
                 (pixel_size == 3 ? COLOR_OPAQUE : 0);
    }
}

/* Gives each filter a loop of its own. False if the row's filter is not known. */
static inline __attribute__((always_inline)) bool unfilter_row(const unsigned char *row,
                                                               const uint32_t *above, size_t width,
                                                               size_t pixel_size, uint32_t *out)
{
    enum row_filter filter = row[0];
    if (filter == FILTER_NONE && pixel_size == 4)
        memmove(out, row + 1, width * pixel_size);
    else if (filter == FILTER_NONE)
        unfilter_with(FILTER_NONE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_SUB)
        unfilter_with(FILTER_SUB, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_UP)
        unfilter_with(FILTER_UP, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_AVERAGE)
        unfilter_with(FILTER_AVERAGE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_PAETH)
        unfilter_with(FILTER_PAETH, row + 1, above, width, pixel_size, out);
    return filter <= FILTER_PAETH;
}

/* The size of the rows, or 0 if they are damaged or need more room. */
static size_t inflate_rows(const void *packed, size_t packed_size, bool has_header, void *rows,
                           size_t room)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    size_t size = 0;
    enum libdeflate_result result =
        (has_header ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
            inflater, packed, packed_size, rows, room, &size);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ? size : 0;
}

/* The rows are inflated towards the end of the bitmap's memory, where its pixels, which are no
 * smaller, never catch up with them. False if they are not exactly what the header calls for. */
static bool unpack_plain(struct bytes packed, size_t pixel_size, struct bitmap *bitmap)
{
    size_t width = (size_t)bitmap->width, height = (size_t)bitmap->height;
    size_t stride = 1 + width * pixel_size, lead = (4 - pixel_size) * width * height;
    /* load() reads past the last RGB pixel. */
    bitmap->pixels = allocate_unset(lead + stride * height + 1, 1);
    unsigned char *rows = (unsigned char *)bitmap->pixels + lead;
    bool sound =
        inflate_rows(packed.items, packed.count, true, rows, stride * height) == stride * height;
    rows[stride * height] = 0;
    uint32_t *zeros = allocate(width, sizeof *zeros), *out = bitmap->pixels;
    for (size_t y = 0; sound && y < height; y++, rows += stride, out += width)
        sound = pixel_size == 4 ? unfilter_row(rows, y ? out - width : zeros, width, 4, out)
                                : unfilter_row(rows, y ? out - width : zeros, width, 3, out);
    free(zeros);
    if (!sound) {
        free(bitmap->pixels);
        bitmap->pixels = NULL;
    }
    return sound;
}

/* `initial_size` is that of a plain image. Interlacing takes less than three times as much. */
char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size,
                                                   int *outlen, int parse_header)
{
    const int64_t rooms[] = {initial_size, 3 * (int64_t)initial_size + MOST_SPARE_BYTES};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        size_t room = (size_t)clamp64(rooms[i], 0, INT_MAX);
        char *rows = allocate_unset(room, 1);
        *outlen = (int)inflate_rows(buffer, (size_t)len, parse_header, rows, room);
        if (*outlen)
            return rows;
        free(rows);
    }
    stb_met_bad_pixels = true;
    return NULL;
}

bool decode_png(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    const unsigned char *file = image.data;
    bool has_header = image.size > HEADER_END && !memcmp(file + AT_HEADER, "IHDR", 4);
    struct chunks chunks = {
        .is_plain =
            has_header && !image.size_only && file[AT_DEPTH] == 8 &&
            (file[AT_COLOR_TYPE] == COLOR_TYPE_RGB || file[AT_COLOR_TYPE] == COLOR_TYPE_RGBA) &&
            !memcmp(file + AT_METHODS, "\0\0\0", 3),
    };
    /* stb hides why it refuses a header, and being too large is one reason. */
    bool sound = read_chunks(image, &chunks, err) &&
                 (!has_header || bitmap_set_size(bitmap, big_endian_at(file + AT_WIDTH),
                                                 big_endian_at(file + AT_HEIGHT), err));
    bool unpacked =
        sound && chunks.is_plain && chunks.packed_rows.count &&
        unpack_plain(chunks.packed_rows, file[AT_COLOR_TYPE] == COLOR_TYPE_RGB ? 3 : 4, bitmap);
    free(chunks.packed_rows.items);
    if (unpacked || !sound)
        return unpacked;
    stb_met_bad_pixels = false;
    return decode_with_stb(image, bitmap, err) ||
           (stb_met_bad_pixels && FAIL(err, "the PNG is damaged: its pixels do not unpack"));
}
