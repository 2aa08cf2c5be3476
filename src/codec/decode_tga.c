/* TGA source images, through stb_image. It passes a truncated file as sound, so that is checked
 * here. */
#include "codec/decode.h"
#include "codec/stb.h"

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
    size_t needed = out == reader->read_ahead_buffer ? 1 : (size_t)wanted;
    reader->overrun |= count < needed;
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

bool decode_tga(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    int width, height, channels;
    if (!stbi_info_from_memory(image.data, (int)image.size, &width, &height, NULL))
        return FAIL(err, "the TGA header is damaged");
    if (!bitmap_set_size(bitmap, width, height, err))
        return false;
    if (image.size_only)
        return true;

    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    struct reader reader = {.image = image};
    void *pixels = stbi_load_from_callbacks(&callbacks, &reader, &width, &height, &channels, 4);
    bitmap->pixels = pixels;
    if (reader.overrun)
        return FAIL(err, "the TGA is truncated");
    if (!pixels || width != bitmap->width || height != bitmap->height)
        return FAIL(err, "the TGA is damaged, or of a kind that cannot be read");
    return true;
}
