#include "output/seal.h"

#include "base/digest.h"
#include "base/text.h"
#include "codec/format.h"
#include "codec/mark.h"
#include "files/file_source.h"
#include "files/output_file.h"
#include "platform/threads.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEAL_START MARK_WORD " "

enum {
    CHECKSUM_DIGITS = 16,
    AT_CHECKSUM = sizeof SEAL_START - 1,
    AFTER_CHECKSUM = AT_CHECKSUM + CHECKSUM_DIGITS,
    IMAGE_SEAL_LENGTH = sizeof SEAL_START BLANK_SEAL - 1,
    MAX_SEALED_TEXT = 1 << 28,
};

/* `seal` has at least its checksum, and a NUL somewhere after that. */
static struct fingerprint fingerprint_in(const char *seal)
{
    struct fingerprint fingerprint = {0};
    const char *rest = seal + AFTER_CHECKSUM;
    if (rest[0] == ' ')
        snprintf(fingerprint.text, sizeof fingerprint.text, "%.*s", (int)strcspn(rest + 1, " "),
                 rest + 1);
    return fingerprint;
}

static const struct comment {
    const char *opening, *closing;
} comments[] = {
    [SEAL_IN_MARKUP] = {"<!-- ", " -->\n"},
    [SEAL_IN_SCRIPT] = {"/* ", " */\n"},
    [SEAL_IN_JSON] = {",\"generator\":\"", "\"}\n"},
};

static uint64_t crc_of_byte[256];

static void fill_crc_table(void)
{
    for (size_t byte = 0; byte < COUNT_OF(crc_of_byte); byte++) {
        uint64_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1) * UINT64_C(0xc96c5795d7870f42);
        crc_of_byte[byte] = crc;
    }
}

/* It is CRC-64/XZ, which no library that we link has. Stored files hold it, so it must not change.
 */
static uint64_t text_checksum(struct bytes text)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, fill_crc_table);
    uint64_t crc = UINT64_MAX;
    for (size_t i = 0; i < text.count; i++)
        if (text.items[i] != '\r')
            crc = crc >> 8 ^ crc_of_byte[(crc ^ text.items[i]) & 0xff];
    return ~crc;
}

static void append_seal(struct byte_sink *text, const struct comment *comment,
                        const char *fingerprint)
{
    sink_format(text, "%s" SEAL_START "%016" PRIx64 "%s%s%s", comment->opening,
                text_checksum(text->held), fingerprint[0] ? " " : "", fingerprint,
                comment->closing);
}

void seal_text(struct byte_sink *text, enum seal_syntax syntax)
{
    if (syntax == SEAL_IN_JSON)
        text->held.count -= strlen("}\n");
    append_seal(text, &comments[syntax], "");
}

bool sealed_text_save(const char *path, struct byte_sink *text, enum seal_syntax syntax,
                      struct error *err)
{
    seal_text(text, syntax);
    bool saved = output_file_save(path, text->held.items, text->held.count, err);
    free(text->held.items);
    return saved;
}

/* A file that has been read as text. The reader frees `body.held.items`. */
struct sealed_text {
    struct byte_sink body;         /* It is all that comes before the seal. */
    const struct comment *comment; /* It is NULL if the file has no seal. */
    struct fingerprint fingerprint;
    bool holds;
};

/* Returns the bytes less any carriage returns, with a NUL after them. */
static struct bytes read_lines(const char *path)
{
    struct bytes text = {0};
    if (file_size(&disk_files, path) <= MAX_SEALED_TEXT)
        file_read_whole(&disk_files, path, &text, IGNORE_ERROR);
    bytes_drop_each(&text, '\r');
    return text;
}

/* Returns NULL if there is none. */
static const char *find_last_seal(const char *text)
{
    const char *last = NULL;
    for (const char *word = strstr(text, SEAL_START); word; word = strstr(word + 1, SEAL_START))
        if (strspn(word + AT_CHECKSUM, "0123456789abcdef") == CHECKSUM_DIGITS)
            last = word;
    return last;
}

static struct sealed_text read_sealed_text(const char *path)
{
    struct sealed_text text = {.body.held = read_lines(path)};
    const char *start = (const char *)text.body.held.items;
    const char *seal = find_last_seal(start);
    for (size_t i = 0; seal && i < COUNT_OF(comments); i++) {
        ptrdiff_t body_size = seal - start - (ptrdiff_t)strlen(comments[i].opening);
        if (body_size < 0 || !text_starts_with(start + body_size, comments[i].opening))
            continue;
        const char *rest = seal + AFTER_CHECKSUM;
        if (strcmp(rest, comments[i].closing) != 0) {
            text.fingerprint = fingerprint_in(seal);
            rest += (rest[0] == ' ') + strlen(text.fingerprint.text);
        }
        text.comment = &comments[i];
        text.body.held.count = (size_t)body_size;
        text.holds = !strcmp(rest, comments[i].closing) &&
                     strtoull(seal + AT_CHECKSUM, NULL, 16) == text_checksum(text.body.held);
    }
    return text;
}

/* Release 0.2.0 left these unsealed: Markdown, JUnit, and a report's scripts. */
static bool starts_as_unsealed_output(const char *text)
{
    static const char *const starts[] = {
        "<!-- tmrender diff -->\n",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tmrender ",
        "tmrenderDetails(\"",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(text, starts[i]))
            return true;
    return false;
}

/* An image that is open for reading. The reader closes the source. */
struct marked_image {
    struct byte_source *source; /* It is NULL if the file cannot be read. */
    struct placed_mark placed;
    bool is_marked;
};

static struct marked_image open_image(const char *path)
{
    struct file_status status;
    struct marked_image image = {0};
    /* Unlike file_open(), this learns the type and the size in one look at the file. */
    if (file_get_status(&disk_files, path, FOLLOW_LINK, &status) && status.type == FILE_REGULAR)
        image.source = file_open_input(&disk_files, path, IGNORE_ERROR);
    if (image.source)
        image.is_marked = image_mark_find(image.source, status.size, &image.placed);
    return image;
}

static bool has_room_for_seal(const struct marked_image *image)
{
    return image->is_marked && image->placed.mark.length == IMAGE_SEAL_LENGTH;
}

/* Returns the bytes that belong where the image's mark starts. */
static struct mark_bytes make_image_seal(const struct marked_image *image,
                                         const struct fingerprint *fingerprint)
{
    struct placed_mark placed = image->placed;
    placed.mark = image_mark_make(BLANK_SEAL);
    struct mark_bytes blank = image_mark_bytes(&placed);
    if (!fingerprint)
        return blank;
    struct hasher *hasher = hasher_new();
    file_hash_range(hasher, image->source, 0, placed.offset);
    file_hash_range(hasher, image->source, placed.offset + (int64_t)blank.count, INT64_MAX);
    snprintf(placed.mark.text, sizeof placed.mark.text, SEAL_START "%016" PRIx64 " %-*s",
             hasher_finish(hasher).low, FINGERPRINT_LENGTH, fingerprint->text);
    return image_mark_bytes(&placed);
}

void seal_image(struct bytes *bytes, const struct fingerprint *fingerprint)
{
    struct marked_image image = {.source = byte_source_of_memory(bytes->items, bytes->count)};
    image.is_marked = image_mark_find(image.source, (int64_t)bytes->count, &image.placed);
    if (has_room_for_seal(&image)) {
        struct mark_bytes seal = make_image_seal(&image, fingerprint);
        memcpy(bytes->items + image.placed.offset, seal.items, seal.count);
    }
    byte_source_close(image.source);
}

static bool reseal_text(const char *path, const struct fingerprint *fingerprint, struct error *err)
{
    struct sealed_text text = read_sealed_text(path);
    bool done = true;
    if (text.holds) {
        append_seal(&text.body, text.comment, fingerprint ? fingerprint->text : "");
        done = output_file_save(path, text.body.held.items, text.body.held.count, err);
    }
    free(text.body.held.items);
    return done;
}

bool seal_write_fingerprint(const char *path, const struct fingerprint *fingerprint,
                            struct error *err)
{
    struct marked_image image = open_image(path);
    struct mark_bytes seal = {0};
    if (has_room_for_seal(&image))
        seal = make_image_seal(&image, fingerprint);
    byte_source_close(image.source);
    if (!image.is_marked)
        return reseal_text(path, fingerprint, err);
    if (seal.count && !system_patch_file(path, image.placed.offset, seal.items, seal.count))
        return FAIL(err, "%s: cannot write: %s", path, strerror(errno));
    return true;
}

bool seal_read_fingerprint(const char *path, struct fingerprint *fingerprint)
{
    struct marked_image image = open_image(path);
    bool holds = false;
    if (has_room_for_seal(&image)) {
        *fingerprint = fingerprint_in(image.placed.mark.text);
        struct mark_bytes expected = make_image_seal(&image, fingerprint), found = {0};
        byte_source_read_at(image.source, image.placed.offset, found.items, expected.count);
        holds = !memcmp(found.items, expected.items, expected.count);
    } else if (image.source && !image.is_marked) {
        struct sealed_text text = read_sealed_text(path);
        *fingerprint = text.fingerprint;
        holds = text.holds;
        free(text.body.held.items);
    }
    byte_source_close(image.source);
    return holds && fingerprint->text[0];
}

enum author file_authorship(const char *path)
{
    struct marked_image image = open_image(path);
    byte_source_close(image.source);
    if (image.is_marked)
        return AUTHOR_TMRENDER;
    if (file_looks_like_image(&disk_files, path))
        return AUTHOR_OTHER_IMAGE;
    struct sealed_text text = read_sealed_text(path);
    enum author author = AUTHOR_OTHER;
    if (text.comment)
        author = text.holds ? AUTHOR_TMRENDER : AUTHOR_EDITED;
    else if (starts_as_unsealed_output((const char *)text.body.held.items))
        author = AUTHOR_TMRENDER;
    free(text.body.held.items);
    return author;
}
