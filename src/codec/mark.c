#include "codec/mark.h"

#include "base/text.h"
#include "codec/format.h"
#include "files/file_source.h"

#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <png.h>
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

enum { MAX_PATCH_SIZE = FILLED_MARK_LENGTH + sizeof(uint32_t) };

/* A file whose mark has room for a fingerprint. */
struct marked_file {
    /* This is the part that is filled in: the mark, and in a PNG the checksum of its chunk. */
    unsigned char patch[MAX_PATCH_SIZE];
    int64_t mark_offset;
    bool is_png;
    uint64_t checksum; /* It is of all the rest. */
};

static size_t patch_size(const struct marked_file *file)
{
    return FILLED_MARK_LENGTH + (file->is_png ? sizeof(uint32_t) : 0);
}

static bool find_mark(struct byte_source *source, const char *path, struct marked_file *file)
{
    unsigned char head[IMAGE_MARK_HEAD_SIZE];
    ptrdiff_t count = byte_source_read_at(source, 0, head, sizeof head);
    struct file_bytes bytes = {head, count > 0 ? (size_t)count : 0};
    *file = (struct marked_file){.is_png = HAS_AT(bytes, 0, "\x89PNG")};
    if (HAS_AT(bytes, 0, "BM") && count == IMAGE_MARK_HEAD_SIZE) {
        /* The end of the file takes the place of the end of its head. */
        int64_t size = file_size(&disk_files, path);
        file->mark_offset = size - IMAGE_MARK_HEAD_SIZE;
        count = byte_source_read_at(source, size - IMAGE_MARK_CAPACITY,
                                    head + sizeof head - IMAGE_MARK_CAPACITY, IMAGE_MARK_CAPACITY);
    }
    if (count <= 0 || !image_is_ours(bytes.data, bytes.size))
        return false;
    struct text_place place = find_place(bytes);
    if (place.length != FILLED_MARK_LENGTH || place.start + patch_size(file) > bytes.size)
        return false;
    memcpy(file->patch, head + place.start, patch_size(file));
    file->mark_offset += (int64_t)place.start;
    return true;
}

static bool read_marked_file(const char *path, struct marked_file *file)
{
    struct error ignored;
    struct byte_source *source = file_open(&disk_files, path, &ignored);
    bool is_marked = source && find_mark(source, path, file);
    if (is_marked) {
        int64_t after_mark = file->mark_offset + (int64_t)patch_size(file);
        uint64_t before = byte_source_checksum(source, 0, 0, file->mark_offset);
        file->checksum = byte_source_checksum(source, before, after_mark, INT64_MAX);
    }
    byte_source_close(source);
    return is_marked;
}

static struct image_mark fill_mark(const char *fingerprint, uint64_t checksum)
{
    char text[sizeof BLANK_IMAGE_FINGERPRINT] = BLANK_IMAGE_FINGERPRINT;
    if (fingerprint)
        snprintf(text, sizeof text, "%.*s %012" PRIx64, IMAGE_FINGERPRINT_LENGTH, fingerprint,
                 checksum & 0xffffffffffff);
    return image_mark_make(text);
}

/* Fills patch_size() bytes. */
static void make_patch(const struct marked_file *file, const char *fingerprint,
                       unsigned char *patch)
{
    static const char chunk_start[] = "tEXt" PNG_MARK_KEYWORD;
    struct image_mark mark = fill_mark(fingerprint, file->checksum);
    memcpy(patch, mark.text, FILLED_MARK_LENGTH);
    if (!file->is_png)
        return;
    uint32_t crc = libdeflate_crc32(0, chunk_start, sizeof chunk_start);
    png_save_uint_32(patch + FILLED_MARK_LENGTH, libdeflate_crc32(crc, patch, FILLED_MARK_LENGTH));
}

bool image_file_write_fingerprint(const char *path, const char *fingerprint, struct error *err)
{
    struct marked_file file;
    if (!read_marked_file(path, &file))
        return true;
    unsigned char patch[MAX_PATCH_SIZE];
    make_patch(&file, fingerprint, patch);
    if (system_patch_file(path, file.mark_offset, patch, patch_size(&file)))
        return true;
    return FAIL(err, "%s: cannot write: %s", path, strerror(errno));
}

bool image_file_read_fingerprint(const char *path, char *fingerprint)
{
    struct marked_file file;
    if (!read_marked_file(path, &file))
        return false;
    memcpy(fingerprint, file.patch + strlen(PROGRAM_NAME " "), IMAGE_FINGERPRINT_LENGTH);
    fingerprint[IMAGE_FINGERPRINT_LENGTH] = 0;
    unsigned char expected[MAX_PATCH_SIZE];
    make_patch(&file, fingerprint, expected);
    return !memcmp(file.patch, expected, patch_size(&file));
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
