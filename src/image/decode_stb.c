/* stb_image passes some damaged files as sound, so this adds the checks that it lacks. */
#include "base/memory.h"
#include "image/decode.h"
#include "image/stb.h"

#include <stdlib.h>
#include <string.h>

/* Feeds stb, and notices when it wants bytes that the file does not have. */
struct reader {
    struct encoded_image image;
    size_t position;
    const char *read_ahead_buffer; /* stb's own, which it may fill only in part */
    bool overrun;
};

static int read_bytes(void *data, char *out, int wanted)
{
    struct reader *reader = data;
    size_t left = reader->image.size - reader->position;
    size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    if (!reader->read_ahead_buffer)
        reader->read_ahead_buffer = out;
    reader->overrun |= out == reader->read_ahead_buffer ? !count : count < (size_t)wanted;
    memcpy(out, reader->image.data + reader->position, count);
    reader->position += count;
    return (int)count;
}

static void skip_bytes(void *data, int count)
{
    struct reader *reader = data;
    size_t left = reader->image.size - reader->position;
    reader->overrun |= left < (size_t)count;
    reader->position += left < (size_t)count ? left : (size_t)count;
}

static int at_end(void *data)
{
    const struct reader *reader = data;
    return reader->position == reader->image.size;
}

/* Each table is a byte that names it, the number of codes of each length, and their symbols. */
static bool huffman_tables_fit(const unsigned char *tables, size_t size)
{
    enum { HEAD_SIZE = 17, MOST_CODES = 256 };
    while (size >= HEAD_SIZE) {
        size_t count = 0;
        for (int i = 1; i < HEAD_SIZE; i++)
            count += tables[i];
        if (count > MOST_CODES || count > size - HEAD_SIZE)
            return false;
        tables += HEAD_SIZE + count;
        size -= HEAD_SIZE + count;
    }
    return !size;
}

/* Before version 2.28, stb writes past its arrays if a Huffman table has too many codes. It
 * also makes a picture of a file that has no scan. */
static bool check_jpeg_segments(struct encoded_image image, struct error *err)
{
    enum {
        HUFFMAN_TABLES = 0xc4,
        FIRST_RESTART = 0xd0,
        END_OF_IMAGE = 0xd9,
        SCAN = 0xda,
        MARKER = 0xff
    };
    bool has_scan = false;
    for (size_t i = 0; i + 4 <= image.size; i++) {
        unsigned char kind = image.data[i + 1];
        if (image.data[i] != MARKER || kind == MARKER || !kind)
            continue;
        if (kind == END_OF_IMAGE)
            break;
        if (kind >= FIRST_RESTART && kind < END_OF_IMAGE)
            continue;
        size_t length = big_endian_at(image.data + i) & UINT16_MAX;
        if (length > image.size - i - 2)
            return FAIL(err, "the JPEG is truncated");
        if (length < 2 ||
            (kind == HUFFMAN_TABLES && !huffman_tables_fit(image.data + i + 4, length - 2)))
            return FAIL(err, "the JPEG is damaged at byte %zu", i);
        has_scan |= kind == SCAN;
        i += length + 1;
    }
    return has_scan || FAIL(err, "the JPEG is truncated or damaged: it has no pixel data");
}

/* stb's own conversion truncates where Tiled rounds. Works in place. */
static void *narrow_to_8_bits(uint16_t *samples, size_t count)
{
    unsigned char *bytes = (unsigned char *)samples;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)((samples[i] + 128) / 257);
    return reallocate(samples, count, 1);
}

static size_t color_table_size(unsigned char flags)
{
    return flags & 0x80 ? (size_t)3 << ((flags & 7) + 1) : 0;
}

/* stb stops at the end of the first frame. */
static bool check_gif_blocks(struct encoded_image image, struct error *err)
{
    enum {
        HEADER_SIZE = 13,
        AT_FLAGS = 10,
        FRAME = ',',
        FRAME_HEAD_SIZE = 10,
        EXTENSION = '!',
        TRAILER = ';'
    };
    size_t i = HEADER_SIZE + (image.size > AT_FLAGS ? color_table_size(image.data[AT_FLAGS]) : 0);
    while (i < image.size) {
        if (image.data[i] == TRAILER)
            return true;
        if (image.data[i] == EXTENSION)
            i += 2;
        else if (image.data[i] != FRAME)
            return FAIL(err, "the GIF is damaged at byte %zu", i);
        else if ((i += FRAME_HEAD_SIZE) < image.size)
            i += color_table_size(image.data[i - 1]) + 1;
        /* Either goes on as pieces that each start with their size, up to an empty one. */
        while (i < image.size && image.data[i])
            i += 1 + (size_t)image.data[i];
        i++;
    }
    return FAIL(err, "the GIF is truncated");
}

static bool read_size(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    int width, height;
    if (!stbi_info_from_memory(image.data, (int)image.size, &width, &height, NULL))
        return FAIL(err, "it is damaged, or not a PNG, JPEG, BMP, GIF, TGA, WebP or SVG image");
    /* A top-down BMP has a negative height. */
    return bitmap_set_size(bitmap, width, llabs(height), err);
}

bool decode_with_stb(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    bool is_jpeg = image.data[0] == 0xff,
         is_gif = image.size >= 4 && !memcmp(image.data, "GIF8", 4);
    if ((is_jpeg && !check_jpeg_segments(image, err)) ||
        (is_gif && !check_gif_blocks(image, err)) || !read_size(image, bitmap, err))
        return false;
    if (image.size_only)
        return true;

    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    struct reader reader = {.image = image};
    int width, height, channels;
    if (stbi_is_16_bit_from_memory(image.data, (int)image.size)) {
        uint16_t *samples =
            stbi_load_16_from_callbacks(&callbacks, &reader, &width, &height, &channels, 4);
        if (samples)
            bitmap->pixels = narrow_to_8_bits(samples, (size_t)width * (size_t)height * 4);
    } else {
        void *pixels = stbi_load_from_callbacks(&callbacks, &reader, &width, &height, &channels, 4);
        bitmap->pixels = pixels;
    }
    if (reader.overrun)
        return FAIL(err, "the file is truncated");
    if (!bitmap->pixels) {
        const char *reason = stbi_failure_reason();
        return FAIL(err, "it is damaged, or of a kind that cannot be read (%s)",
                    reason ? reason : "");
    }
    return (width == bitmap->width && height == bitmap->height) ||
           FAIL(err, "it is damaged: it gives two sizes");
}
