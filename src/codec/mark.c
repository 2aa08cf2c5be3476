#include "codec/mark.h"

#include "base/text.h"

#include <libdeflate.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

/* The mark lies within so many bytes of the start, or in a BMP of the end. */
enum { HEAD_SIZE = 1024 };

struct file_bytes {
    const unsigned char *data;
    size_t size;
};

/* Where a file's mark would be, which may lie outside the file. It is empty if there is none. */
struct text_place {
    size_t start, length;
};

/* Compares with a string literal, which may hold NULs, and in which '?' stands for any byte. */
#define HAS_AT(file, offset, literal) has_bytes_at(file, offset, literal, sizeof(literal) - 1)

static bool has_bytes_at(struct file_bytes file, size_t offset, const char *bytes, size_t count)
{
    bool matches = offset + count <= file.size;
    for (size_t i = 0; matches && i < count; i++)
        matches = bytes[i] == '?' || file.data[offset + i] == (unsigned char)bytes[i];
    return matches;
}

static struct text_place place_in_gif(struct file_bytes file)
{
    enum { AT_FLAGS = 10, HEADER_SIZE = 13, LOOP_EXTENSION_SIZE = 19, COMMENT_HEAD_SIZE = 3 };
    size_t color_count = (size_t)2 << (file.data[AT_FLAGS] & 7);
    size_t offset = HEADER_SIZE + 3 * color_count;
    if (HAS_AT(file, offset, "\x21\xff\x0bNETSCAPE2.0"))
        offset += LOOP_EXTENSION_SIZE;
    if (!HAS_AT(file, offset, "\x21\xfe?"))
        return (struct text_place){0};
    return (struct text_place){offset + COMMENT_HEAD_SIZE, file.data[offset + 2]};
}

/* The length in a PNG counts the keyword, and that in a JPEG counts itself. */
static struct text_place find_place(struct file_bytes file)
{
    enum { AFTER_IHDR = 33, AFTER_JFIF = 20, AFTER_VP8X = 30, AFTER_TGA_HEADER = 18 };
    enum { CHUNK_HEAD_SIZE = 8, KEYWORD_SIZE = sizeof PNG_MARK_KEYWORD };
    if (HAS_AT(file, 0, "\x89PNG") && HAS_AT(file, AFTER_IHDR, "\0\0\0?tEXt" PNG_MARK_KEYWORD "\0"))
        return (struct text_place){AFTER_IHDR + CHUNK_HEAD_SIZE + KEYWORD_SIZE,
                                   file.data[AFTER_IHDR + 3] - (size_t)KEYWORD_SIZE};
    if (HAS_AT(file, 0, "\xff\xd8") && HAS_AT(file, AFTER_JFIF, "\xff\xfe\0?"))
        return (struct text_place){AFTER_JFIF + 4, file.data[AFTER_JFIF + 3] - (size_t)2};
    if (HAS_AT(file, 0, "GIF89a?????"))
        return place_in_gif(file);
    if (HAS_AT(file, 0, "RIFF????WEBPVP8X") && HAS_AT(file, AFTER_VP8X, WEBP_MARK_CHUNK "?\0\0\0"))
        return (struct text_place){AFTER_VP8X + CHUNK_HEAD_SIZE, file.data[AFTER_VP8X + 4]};
    /* TGA has no signature, but ours have no palette and are run-length true colour. */
    if (HAS_AT(file, 0, "?\0\x0a"))
        return (struct text_place){AFTER_TGA_HEADER, file.data[0]};
    return (struct text_place){0};
}

struct image_mark image_mark_make(const char *seal)
{
    struct image_mark mark = {.text = MARK_WORD};
    if (seal)
        snprintf(mark.text, sizeof mark.text, MARK_WORD " %s", seal);
    mark.length = strlen(mark.text);
    return mark;
}

/* Release 0.2.0 gave the PNGs of a pyramid no mark, but a private chunk just before IEND. */
static bool ends_as_old_web_tile(struct byte_source *source, int64_t size)
{
    static const char chunk_head[] = "\0\0\0\x10tmRP";
    enum { ENDING_SIZE = 40 };
    char found[sizeof chunk_head] = {0};
    if (size > ENDING_SIZE)
        byte_source_read_at(source, size - ENDING_SIZE, found, sizeof found - 1);
    return !memcmp(found, chunk_head, sizeof found);
}

bool image_mark_find(struct byte_source *source, int64_t size, struct placed_mark *placed)
{
    unsigned char part[HEAD_SIZE];
    ptrdiff_t count = byte_source_read_at(source, 0, part, sizeof part);
    struct file_bytes file = {part, count > 0 ? (size_t)count : 0};
    *placed = (struct placed_mark){.is_in_png = HAS_AT(file, 0, "\x89PNG")};
    struct text_place place = find_place(file);
    if (HAS_AT(file, 0, "BM") && size >= count) {
        placed->offset = size - count;
        byte_source_read_at(source, placed->offset, part, file.size);
        size_t length = part[count - 1];
        if (length < file.size)
            place = (struct text_place){file.size - 1 - length, length};
    }
    if (place.length < IMAGE_MARK_CAPACITY && place.start + place.length <= file.size) {
        memcpy(placed->mark.text, part + place.start, place.length);
        placed->mark.length = place.length;
        placed->offset += (int64_t)place.start;
    }
    const char *text = placed->mark.text;
    if (!strcmp(text, MARK_WORD) || text_starts_with(text, MARK_WORD " "))
        return true;
    placed->mark.length = 0;
    return placed->is_in_png && ends_as_old_web_tile(source, size);
}

struct mark_bytes image_mark_bytes(const struct placed_mark *placed)
{
    static const char chunk_start[] = "tEXt" PNG_MARK_KEYWORD;
    struct mark_bytes bytes = {.count = placed->mark.length};
    memcpy(bytes.items, placed->mark.text, bytes.count);
    if (placed->is_in_png) {
        uint32_t crc = libdeflate_crc32(0, chunk_start, sizeof chunk_start);
        png_save_uint_32(bytes.items + bytes.count,
                         libdeflate_crc32(crc, bytes.items, bytes.count));
        bytes.count += sizeof crc;
    }
    return bytes;
}
