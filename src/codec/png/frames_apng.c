/* The frames of an APNG. libpng knows nothing of them, so the chunks of each are made into a still
 * PNG, which is decoded as any other and then laid on the canvas. */
#include "base/color.h"
#include "codec/frames.h"
#include "codec/png/chunk.h"
#include "codec/png/png_rows.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_SIZE = 4,
    IHDR_SIZE = 13,
    ACTL_SIZE = 8,
    FCTL_SIZE = 26,
    DEFAULT_DELAY_DENOMINATOR = 100,
};

enum disposal { DISPOSE_NONE, DISPOSE_CLEAR, DISPOSE_RESTORE };

struct frame_control {
    struct rect area;
    double duration_ms;
    enum disposal disposal;
    bool blends;
};

struct apng_reader {
    struct encoded_image file;
    struct png_chunk chunk; /* It is the first that has not been used. */
    size_t offset;          /* The chunk after that starts here. */
    struct png_chunk header, palette, transparency;
    struct rect canvas;
    uint32_t frames_left, sequence_number;
    struct frame_control shown;
    uint32_t *covered; /* The frame that is shown lies over these colours. */
};

bool file_is_apng(struct byte_source *source)
{
    if (!file_starts_as_png(source))
        return false;
    unsigned char head[PNG_CHUNK_HEAD_SIZE];
    int64_t offset = PNG_SIGNATURE_SIZE;
    while (byte_source_read_at(source, offset, head, sizeof head) == sizeof head) {
        if (!memcmp(head + WORD_SIZE, "acTL", WORD_SIZE))
            return true;
        if (!memcmp(head + WORD_SIZE, "IDAT", WORD_SIZE))
            break;
        offset += PNG_CHUNK_FRAME_SIZE + (int64_t)png_get_uint_32(head);
    }
    return false;
}

static bool is_at(const struct apng_reader *reader, const char *type)
{
    return png_chunk_is(reader->chunk, type);
}

static bool fail_as_damaged(const char *cause, struct error *err)
{
    return FAIL(err, "the APNG is damaged: %s", cause);
}

static bool read_chunk(struct apng_reader *reader, struct error *err)
{
    struct png_chunk chunk;
    if (!png_chunk_find(reader->file.data, reader->file.size, reader->offset, &chunk))
        return FAIL(err, "the APNG is truncated");
    if (!png_chunk_has_right_sum(chunk))
        return fail_as_damaged("a checksum is wrong", err);
    reader->chunk = chunk;
    reader->offset += PNG_CHUNK_FRAME_SIZE + chunk.size;
    return true;
}

static bool read_header(struct apng_reader *reader, struct animation_header *header,
                        struct error *err)
{
    if (!read_chunk(reader, err))
        return false;
    if (!is_at(reader, "IHDR") || reader->chunk.size != IHDR_SIZE)
        return fail_as_damaged("it has no header", err);
    reader->header = reader->chunk;
    const unsigned char *fields = reader->header.data;
    header->size = (struct position){png_get_uint_32(fields), png_get_uint_32(fields + WORD_SIZE)};
    reader->canvas = rect_at(0, 0, header->size.x, header->size.y);
    /* The first frame's control may come before any of these chunks. */
    while (!is_at(reader, "IDAT")) {
        if (is_at(reader, "PLTE"))
            reader->palette = reader->chunk;
        if (is_at(reader, "tRNS"))
            reader->transparency = reader->chunk;
        if (is_at(reader, "acTL") && reader->chunk.size == ACTL_SIZE) {
            reader->frames_left = png_get_uint_32(reader->chunk.data);
            header->plays = png_get_uint_32(reader->chunk.data + WORD_SIZE);
        }
        if (!read_chunk(reader, err))
            return false;
    }
    reader->offset = PNG_SIGNATURE_SIZE;
    reader->chunk = reader->header;
    if (!reader->frames_left)
        return fail_as_damaged("it has no frames", err);
    return check_image_size(header->size.x, header->size.y, err);
}

static void free_apng(void *context)
{
    struct apng_reader *reader = context;
    free(reader->covered);
    free(reader);
}

static void *open_apng(struct encoded_image file, struct animation_header *header,
                       struct error *err)
{
    struct apng_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct apng_reader){.file = file, .offset = PNG_SIGNATURE_SIZE};
    if (read_header(reader, header, err))
        return reader;
    free_apng(reader);
    return NULL;
}

static bool check_sequence_number(struct apng_reader *reader, struct error *err)
{
    if (reader->chunk.size < WORD_SIZE ||
        png_get_uint_32(reader->chunk.data) != reader->sequence_number)
        return fail_as_damaged("its frames are out of order", err);
    reader->sequence_number++;
    return true;
}

static bool read_control(struct apng_reader *reader, struct frame_control *control,
                         struct error *err)
{
    enum { AT_WIDTH = 4, AT_HEIGHT = 8, AT_LEFT = 12, AT_TOP = 16 };
    enum { AT_NUMERATOR = 20, AT_DENOMINATOR = 22, AT_DISPOSAL = 24, AT_BLENDING = 25 };
    const unsigned char *fields = reader->chunk.data;
    if (reader->chunk.size != FCTL_SIZE || fields[AT_DISPOSAL] > DISPOSE_RESTORE ||
        fields[AT_BLENDING] > 1)
        return fail_as_damaged("a frame's control chunk cannot be read", err);
    unsigned denominator = png_get_uint_16(fields + AT_DENOMINATOR);
    *control = (struct frame_control){
        .area = rect_at(png_get_uint_32(fields + AT_LEFT), png_get_uint_32(fields + AT_TOP),
                        png_get_uint_32(fields + AT_WIDTH), png_get_uint_32(fields + AT_HEIGHT)),
        .duration_ms = 1000.0 * png_get_uint_16(fields + AT_NUMERATOR) /
                       (denominator ? denominator : DEFAULT_DELAY_DENOMINATOR),
        .disposal = (enum disposal)fields[AT_DISPOSAL],
        .blends = fields[AT_BLENDING],
    };
    if (rect_is_empty(control->area) || !rect_contains(reader->canvas, control->area))
        return fail_as_damaged("a frame lies outside the picture", err);
    return check_sequence_number(reader, err);
}

/* Reads on from a frame's control chunk to the next one, or to the end. */
static bool extract_still(struct apng_reader *reader, struct rect area, struct bytes *png,
                          struct error *err)
{
    unsigned char header[IHDR_SIZE];
    memcpy(header, reader->header.data, sizeof header);
    png_save_uint_32(header, (uint32_t)rect_width(area));
    png_save_uint_32(header + WORD_SIZE, (uint32_t)rect_height(area));
    bytes_append(png, reader->file.data, PNG_SIGNATURE_SIZE);
    png_chunk_append(png, "IHDR", header, sizeof header);
    if (reader->palette.type)
        png_chunk_append(png, "PLTE", reader->palette.data, reader->palette.size);
    if (reader->transparency.type)
        png_chunk_append(png, "tRNS", reader->transparency.data, reader->transparency.size);
    do {
        if (!read_chunk(reader, err))
            return false;
        struct png_chunk chunk = reader->chunk;
        if (is_at(reader, "IDAT"))
            png_chunk_append(png, "IDAT", chunk.data, chunk.size);
        if (is_at(reader, "fdAT")) {
            if (!check_sequence_number(reader, err))
                return false;
            png_chunk_append(png, "IDAT", chunk.data + WORD_SIZE, chunk.size - WORD_SIZE);
        }
    } while (!is_at(reader, "fcTL") && !is_at(reader, "IEND"));
    png_chunk_append(png, "IEND", "", 0);
    return true;
}

static bool decode_frame(struct apng_reader *reader, struct rect area, struct bitmap *bitmap,
                         struct error *err)
{
    struct bytes png = {0};
    bool sound = extract_still(reader, area, &png, err);
    struct encoded_image still = {
        .data = png.items, .size = png.count, .palette = reader->file.palette};
    if (sound)
        sound = image_decode_straight(still, bitmap, err);
    free(png.items);
    return sound;
}

/* It works with straight alpha, so that a colour over nothing stays exactly as it is. */
static uint32_t color_over(uint32_t color, uint32_t below)
{
    uint32_t weight = 255 * alpha_of(color);
    uint32_t weight_below = (255 - alpha_of(color)) * alpha_of(below);
    if (!weight)
        return below;
    if (!weight_below)
        return color;
    uint32_t total = weight + weight_below, mixed = with_alpha(0, (total + 127) / 255);
    for (int channel = 0; channel < 3; channel++) {
        uint32_t sum =
            weight * channel_of(color, channel) + weight_below * channel_of(below, channel);
        mixed |= (sum + total / 2) / total << 8 * channel;
    }
    return mixed;
}

static void dispose_of_frame(const struct apng_reader *reader, uint32_t *canvas)
{
    struct rect area = reader->shown.area;
    int64_t width = rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++) {
        uint32_t *row = canvas + y * reader->canvas.right + area.left;
        if (reader->shown.disposal == DISPOSE_CLEAR)
            memset(row, 0, (size_t)width * sizeof *row);
        if (reader->shown.disposal == DISPOSE_RESTORE)
            memcpy(row, reader->covered + (y - area.top) * width, (size_t)width * sizeof *row);
    }
}

/* Leaves in `colors` what the frame covers. */
static void draw_frame(const struct apng_reader *reader, uint32_t *colors, uint32_t *canvas)
{
    struct rect area = reader->shown.area;
    for (int64_t y = area.top; y < area.bottom; y++) {
        uint32_t *row = canvas + y * reader->canvas.right;
        for (int64_t x = area.left; x < area.right; x++, colors++) {
            uint32_t below = row[x];
            row[x] = reader->shown.blends ? color_over(*colors, below) : *colors;
            *colors = below;
        }
    }
}

static bool next_frame(void *context, uint32_t *canvas, struct image_frame *frame,
                       struct error *err)
{
    struct apng_reader *reader = context;
    /* This passes over a still image that is there only for other programs. */
    while (!is_at(reader, "fcTL") && !is_at(reader, "IEND"))
        if (!read_chunk(reader, err))
            return false;
    *frame = (struct image_frame){.ended = is_at(reader, "IEND")};
    if (frame->ended != (reader->frames_left == 0))
        return fail_as_damaged("it does not have the number of frames that it states", err);
    if (frame->ended)
        return true;
    reader->frames_left--;
    struct frame_control control;
    struct bitmap bitmap;
    if (!read_control(reader, &control, err))
        return false;
    if (!decode_frame(reader, control.area, &bitmap, err))
        return false;
    frame->duration_ms = control.duration_ms;
    frame->changed = control.area;
    if (reader->shown.disposal != DISPOSE_NONE) {
        frame->changed = rect_union(frame->changed, reader->shown.area);
        dispose_of_frame(reader, canvas);
    }
    reader->shown = control;
    draw_frame(reader, bitmap.pixels, canvas);
    free(reader->covered);
    reader->covered = bitmap.pixels;
    return true;
}

const struct frame_format apng_frames = {open_apng, next_frame, free_apng};
