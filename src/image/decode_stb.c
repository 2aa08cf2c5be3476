/* stb_image passes some damaged files as sound, so this adds the checks that it lacks. */
#include "base/memory.h"
#include "image/decode.h"
#include "image/stb.h"

#include <isa-l/crc.h>
#include <stdlib.h>
#include <string.h>

enum { PNG_SIGNATURE_SIZE = 8, PNG_CHUNK_FRAME_SIZE = 12, PNG_ANCILLARY_BIT = 0x20 };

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
    reader->position += left < (size_t)count ? left : (size_t)count;
}

static int at_end(void *data)
{
    const struct reader *reader = data;
    return reader->position == reader->image.size;
}

static uint32_t big_endian_at(const unsigned char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return __builtin_bswap32(value);
}

static bool check_png_chunks(struct encoded_image image, struct error *err)
{
    for (size_t start = PNG_SIGNATURE_SIZE; image.size - start >= PNG_CHUNK_FRAME_SIZE;) {
        size_t length = big_endian_at(image.data + start);
        const unsigned char *type = image.data + start + 4;
        if (length > image.size - start - PNG_CHUNK_FRAME_SIZE)
            break;
        if (!memcmp(type, "IEND", 4))
            return true;
        bool shapes_pixels = !(type[0] & PNG_ANCILLARY_BIT) || !memcmp(type, "tRNS", 4);
        if (shapes_pixels &&
            crc32_gzip_refl(0, type, length + 4) != big_endian_at(type + 4 + length))
            return FAIL(err, "the PNG is damaged: a checksum is wrong at byte %zu", start);
        start += PNG_CHUNK_FRAME_SIZE + length;
    }
    return FAIL(err, "the PNG is truncated");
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

/* Before version 2.28, stb writes past its arrays if a Huffman table has too many codes. */
static bool check_jpeg_segments(struct encoded_image image, struct error *err)
{
    enum { HUFFMAN_TABLES = 0xc4, FIRST_RESTART = 0xd0, END_OF_IMAGE = 0xd9, MARKER = 0xff };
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
        i += length + 1;
    }
    return true;
}

/* stb's own conversion truncates where Tiled rounds. Works in place. */
static void *narrow_to_8_bits(uint16_t *samples, size_t count)
{
    unsigned char *bytes = (unsigned char *)samples;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)((samples[i] + 128) / 257);
    return reallocate(samples, count, 1);
}

static bool read_size(struct encoded_image image, bool is_png, struct bitmap *bitmap,
                      struct error *err)
{
    /* stb hides why it refuses a header, and being too large is one reason. */
    if (is_png && image.size >= PNG_SIGNATURE_SIZE + 16 &&
        !bitmap_set_size(bitmap, big_endian_at(image.data + 16), big_endian_at(image.data + 20),
                         err))
        return false;
    int width, height;
    if (!stbi_info_from_memory(image.data, (int)image.size, &width, &height, NULL))
        return FAIL(err, "it is damaged, or not a PNG, JPEG, BMP, GIF, TGA, WebP or SVG image");
    /* A top-down BMP has a negative height. */
    return bitmap_set_size(bitmap, width, llabs(height), err);
}

bool decode_with_stb(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    bool is_png = image.size >= PNG_SIGNATURE_SIZE && !memcmp(image.data, "\x89PNG", 4);
    bool is_jpeg = image.data[0] == 0xff;
    if ((is_png && !check_png_chunks(image, err)) ||
        (is_jpeg && !check_jpeg_segments(image, err)) || !read_size(image, is_png, bitmap, err))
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
