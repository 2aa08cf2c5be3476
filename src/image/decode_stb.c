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

/* stb's own conversion truncates where Tiled rounds. Works in place. */
static void *narrow_to_8_bits(uint16_t *samples, size_t count)
{
    unsigned char *bytes = (unsigned char *)samples;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)((samples[i] + 128) / 257);
    return reallocate(samples, count, 1);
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
    bool is_gif = image.size >= 4 && !memcmp(image.data, "GIF8", 4);
    if ((is_gif && !check_gif(image, err)) || !read_size(image, bitmap, err))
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
