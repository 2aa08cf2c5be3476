#include "codec/mark.h"

#include "base/text.h"
#include "codec/format.h"
#include "files/file_source.h"

#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#define PROGRAM_NAME "tmrender"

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

struct image_mark image_mark_make(const char *fingerprint)
{
    struct image_mark mark = {.text = PROGRAM_NAME};
    if (fingerprint)
        snprintf(mark.text, sizeof mark.text, PROGRAM_NAME " %s", fingerprint);
    mark.length = strlen(mark.text);
    return mark;
}

bool image_mark_read(const unsigned char *data, size_t size, struct image_mark *mark)
{
    struct text_place place = find_place((struct file_bytes){data, size});
    if (!place.length || place.length >= IMAGE_MARK_CAPACITY || place.start + place.length > size)
        return false;
    *mark = (struct image_mark){.length = place.length};
    memcpy(mark->text, data + place.start, place.length);
    return !strcmp(mark->text, PROGRAM_NAME) || text_starts_with(mark->text, PROGRAM_NAME " ");
}

bool image_is_ours(const unsigned char *data, size_t size)
{
    struct image_mark mark;
    return image_mark_read(data, size, &mark);
}

enum { FILLED_MARK_LENGTH = sizeof PROGRAM_NAME " " BLANK_IMAGE_FINGERPRINT - 1 };

/* A mark that has room for a fingerprint, and the file that it is in. */
struct marked_file {
    struct image_mark mark;
    int64_t mark_offset, size;
    bool is_png;
};

static bool read_marked_file(const char *path, struct marked_file *file)
{
    struct error ignored;
    struct byte_source *source = file_open(&disk_files, path, &ignored);
    if (!source)
        return false;
    unsigned char head[IMAGE_MARK_HEAD_SIZE];
    ptrdiff_t count = byte_source_read_at(source, 0, head, sizeof head);
    struct file_bytes bytes = {head, count > 0 ? (size_t)count : 0};
    *file = (struct marked_file){.size = file_size(&disk_files, path),
                                 .is_png = HAS_AT(bytes, 0, "\x89PNG")};
    if (HAS_AT(bytes, 0, "BM") && file->size > IMAGE_MARK_HEAD_SIZE) {
        /* The end of the file takes the place of the end of its head. */
        file->mark_offset = file->size - IMAGE_MARK_HEAD_SIZE;
        count = byte_source_read_at(source, file->size - IMAGE_MARK_CAPACITY,
                                    head + sizeof head - IMAGE_MARK_CAPACITY, IMAGE_MARK_CAPACITY);
    }
    byte_source_close(source);
    if (count <= 0 || !image_mark_read(bytes.data, bytes.size, &file->mark))
        return false;
    file->mark_offset += (int64_t)find_place(bytes).start;
    return file->mark.length == FILLED_MARK_LENGTH;
}

static struct image_mark fill_mark(const char *fingerprint, int64_t file_size)
{
    char text[sizeof BLANK_IMAGE_FINGERPRINT] = BLANK_IMAGE_FINGERPRINT;
    if (fingerprint)
        snprintf(text, sizeof text, "%.*s %012" PRIx64, IMAGE_FINGERPRINT_LENGTH, fingerprint,
                 (uint64_t)file_size & 0xffffffffffff);
    return image_mark_make(text);
}

bool image_file_write_fingerprint(const char *path, const char *fingerprint, struct error *err)
{
    static const char chunk_start[] = "tEXt" PNG_MARK_KEYWORD;
    struct marked_file file;
    if (!read_marked_file(path, &file))
        return true;
    struct image_mark mark = fill_mark(fingerprint, file.size);
    unsigned char patch[FILLED_MARK_LENGTH + sizeof(uint32_t)];
    size_t size = FILLED_MARK_LENGTH;
    memcpy(patch, mark.text, size);
    if (file.is_png) {
        uint32_t crc = libdeflate_crc32(0, chunk_start, sizeof chunk_start);
        crc = libdeflate_crc32(crc, patch, size);
        for (int shift = 24; shift >= 0; shift -= 8)
            patch[size++] = (unsigned char)(crc >> shift);
    }
    if (system_patch_file(path, file.mark_offset, patch, size))
        return true;
    return FAIL(err, "%s: cannot write: %s", path, strerror(errno));
}

bool image_file_read_fingerprint(const char *path, char *fingerprint)
{
    struct marked_file file;
    if (!read_marked_file(path, &file))
        return false;
    memcpy(fingerprint, file.mark.text + strlen(PROGRAM_NAME " "), IMAGE_FINGERPRINT_LENGTH);
    fingerprint[IMAGE_FINGERPRINT_LENGTH] = 0;
    struct image_mark expected = fill_mark(fingerprint, file.size);
    return !strcmp(file.mark.text, expected.text);
}

static enum authorship judge_image(const void *context, const char *path)
{
    (void)context;
    unsigned char head[IMAGE_MARK_HEAD_SIZE];
    ptrdiff_t size = file_read_start(&disk_files, path, head, sizeof head);
    if (size > 0 && image_is_ours(head, (size_t)size))
        return AUTHORSHIP_OURS;
    return file_looks_like_image(&disk_files, path) ? AUTHORSHIP_UNMARKED : AUTHORSHIP_FOREIGN;
}

bool overwrite_allows_image(const struct overwrite_rule *rule, const char *path, struct error *err)
{
    return overwrite_allows_kind(rule, path, (struct output_kind){judge_image, NULL}, err);
}
