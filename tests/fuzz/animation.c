/* An APNG, GIF or WebP. Each frame must change only the area that it states. */
#include "harness.h"

#include "codec/frames.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 16, MAX_FRAMES = 64, SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };

/* Otherwise hardly any mutation would get past them. */
static void mend_checksums(uint8_t *png, size_t size)
{
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_OVERHEAD <= size;) {
        uint32_t word;
        memcpy(&word, png + offset, sizeof word);
        size_t length = __builtin_bswap32(word);
        if (length > size - offset - CHUNK_OVERHEAD)
            return;
        word = __builtin_bswap32(libdeflate_crc32(0, png + offset + sizeof word, length + 4));
        offset += length + CHUNK_OVERHEAD;
        memcpy(png + offset - sizeof word, &word, sizeof word);
    }
}

static void play(const struct frame_format *format, void *reader, struct position size)
{
    size_t count = (size_t)(size.x * size.y);
    uint32_t *canvas = allocate(count, sizeof *canvas), *before = allocate(count, sizeof *before);
    struct image_frame frame = {0};
    struct error err;
    for (int i = 0; i < MAX_FRAMES && !frame.ended; i++) {
        if (!format->next(reader, canvas, &frame, &err))
            break;
        if (i == 0 && frame.ended)
            abort();
        for (int64_t k = 0; i > 0 && k < size.x * size.y; k++)
            if (canvas[k] != before[k] &&
                !rect_contains(frame.changed, rect_at(k % size.x, k / size.x, 1, 1)))
                abort();
        memcpy(before, canvas, count * sizeof *canvas);
    }
    free(canvas);
    free(before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = allocate(size, 1);
    memcpy(file, data, size);
    if (size > SIGNATURE_SIZE && !memcmp(file, "\x89PNG", 4))
        mend_checksums(file, size);
    struct byte_source *source = byte_source_of_memory(file, size);
    const struct frame_format *format = frame_format_of(source);
    byte_source_close(source);
    struct animation_header header = {0};
    struct error err;
    struct encoded_image image = {.data = file, .size = size};
    void *reader = format ? format->open(image, &header, &err) : NULL;
    if (reader && header.size.x * header.size.y <= MAX_PIXELS)
        play(format, reader, header.size);
    if (reader)
        format->free(reader);
    free(file);
    return 0;
}
