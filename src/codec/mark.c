#include "codec/mark.h"

#include "base/text.h"

#include <libdeflate.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

enum {
    HEAD_SIZE = 1024
}; /* The mark lies within so many bytes of the start, or in a BMP of the end. */

struct file_bytes {
    const unsigned char *data;
    size_t size;
};

/* Where a file's mark would be, which may lie outside the file. It is empty if there is none. */
struct text_place {
    size_t start, length;
};

/* Compares with a string literal, which may hold NULs. */
#define HAS_AT(file, offset, literal) has_bytes_at(file, offset, literal, sizeof(literal) - 1)

static bool has_bytes_at(struct file_bytes file, size_t offset, const char *bytes, size_t count)
{
    return offset <= file.size && count <= file.size - offset &&
           !memcmp(file.data + offset, bytes, count);
}

/* 0 past the end. */
static size_t byte_at(struct file_bytes file, size_t offset)
{
    return offset < file.size ? file.data[offset] : 0;
}

static struct text_place place_in_png(struct file_bytes file)
{
    enum { AFTER_IHDR = 33, CHUNK_HEAD_SIZE = 8, KEYWORD_SIZE = sizeof PNG_MARK_KEYWORD };
    size_t size = byte_at(file, AFTER_IHDR + 3);
    if (!HAS_AT(file, AFTER_IHDR, "\0\0\0") || size < KEYWORD_SIZE ||
        !HAS_AT(file, AFTER_IHDR + 4, "tEXt" PNG_MARK_KEYWORD "\0"))
        return (struct text_place){0};
    return (struct text_place){AFTER_IHDR + CHUNK_HEAD_SIZE + KEYWORD_SIZE, size - KEYWORD_SIZE};
}

static struct text_place place_in_jpeg(struct file_bytes file)
{
    enum { AFTER_JFIF = 20, SEGMENT_HEAD_SIZE = 4, LENGTH_SIZE = 2 };
    size_t size = byte_at(file, AFTER_JFIF + 3);
    if (!HAS_AT(file, AFTER_JFIF, "\xff\xfe\0") || size < LENGTH_SIZE)
        return (struct text_place){0};
    return (struct text_place){AFTER_JFIF + SEGMENT_HEAD_SIZE, size - LENGTH_SIZE};
}

static struct text_place place_in_gif(struct file_bytes file)
{
    enum { AT_FLAGS = 10, HEADER_SIZE = 13, LOOP_EXTENSION_SIZE = 19, COMMENT_HEAD_SIZE = 3 };
    size_t color_count = (size_t)2 << (byte_at(file, AT_FLAGS) & 7);
    size_t offset = HEADER_SIZE + 3 * color_count;
    if (HAS_AT(file, offset, "\x21\xff\x0bNETSCAPE2.0"))
        offset += LOOP_EXTENSION_SIZE;
    if (!HAS_AT(file, offset, "\x21\xfe"))
        return (struct text_place){0};
    return (struct text_place){offset + COMMENT_HEAD_SIZE, byte_at(file, offset + 2)};
}

static struct text_place place_in_webp(struct file_bytes file)
{
    enum { AFTER_VP8X = 30, CHUNK_HEAD_SIZE = 8 };
    if (!HAS_AT(file, 8, "WEBPVP8X") || !HAS_AT(file, AFTER_VP8X, WEBP_MARK_CHUNK) ||
        !HAS_AT(file, AFTER_VP8X + 5, "\0\0\0"))
        return (struct text_place){0};
    return (struct text_place){AFTER_VP8X + CHUNK_HEAD_SIZE, byte_at(file, AFTER_VP8X + 4)};
}

static struct text_place place_in_bmp(struct file_bytes file)
{
    size_t length = byte_at(file, file.size - 1);
    if (length >= file.size)
        return (struct text_place){0};
    return (struct text_place){file.size - 1 - length, length};
}

/* TGA has no signature, but ours have no palette and are run-length true colour. */
static struct text_place place_in_tga(struct file_bytes file)
{
    enum { HEADER_SIZE = 18 };
    if (!HAS_AT(file, 1, "\0\x0a"))
        return (struct text_place){0};
    return (struct text_place){HEADER_SIZE, byte_at(file, 0)};
}

static struct text_place find_place(struct file_bytes file)
{
    if (HAS_AT(file, 0, "\x89PNG"))
        return place_in_png(file);
    if (HAS_AT(file, 0, "\xff\xd8"))
        return place_in_jpeg(file);
    if (HAS_AT(file, 0, "GIF89a"))
        return place_in_gif(file);
    if (HAS_AT(file, 0, "RIFF"))
        return place_in_webp(file);
    if (HAS_AT(file, 0, "BM"))
        return place_in_bmp(file);
    return place_in_tga(file);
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
    if (HAS_AT(file, 0, "BM") && size > count) {
        placed->offset = size - count;
        byte_source_read_at(source, placed->offset, part, file.size);
        place = place_in_bmp(file);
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
