/* BMP source images: the headers of OS/2 and of every Windows, palettes, run lengths and masks.
 * The small libraries each lack some of those, or differ from Tiled about alpha. */
#include "base/color.h"
#include "base/integers.h"
#include "base/memory.h"
#include "codec/decode.h"

#include <inttypes.h>
#include <stdlib.h>

/* These are offsets in the file. The oldest header has narrower fields, and ends at the depth. */
enum {
    AT_PIXEL_OFFSET = 10,
    AT_HEADER = 14,
    AT_WIDTH = 18,
    AT_OLD_HEIGHT = 20,
    AT_OLD_DEPTH = 24,
    AT_HEIGHT = 22,
    AT_DEPTH = 28,
    AT_COMPRESSION = 30,
    AT_COLOR_COUNT = 46,
    AT_MASKS = 54,
};
/* A header is known by its size. OS/2's second may have any size up to its longest. */
enum {
    OLD_HEADER = 12,
    MIN_OS2_HEADER = 16,
    WINDOWS_HEADER = 40,
    MAX_OS2_HEADER = 64,
};
enum compression { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKS, EMBEDDED_JPEG, EMBEDDED_PNG, ALPHA_MASKS };
/* After a run of no pixels, the second byte is one of these, or else counts literal pixels. */
enum { END_OF_ROW, END_OF_IMAGE, JUMP };
enum { MAX_COLORS = 256, ALPHA = 3, CHANNEL_COUNT = 4 };

/* Where a channel lies in a pixel, and the byte that each of its values stands for. */
struct channel {
    uint32_t mask;
    int shift;
    uint8_t levels[256];
};

struct bmp {
    struct encoded_image file;
    uint32_t header_size, depth, compression, color_count;
    bool is_top_down;
    size_t tables_end;   /* The header, palette and masks have been read up to here. */
    size_t pixel_offset; /* It is as the file states it, and may be 0. */
    uint32_t palette[MAX_COLORS];
    struct channel channels[CHANNEL_COUNT];
};

/* Returns 0 if the header is too short to have the field. */
static uint32_t field(const struct bmp *bmp, size_t place, size_t size)
{
    return place + size <= bmp->tables_end ? little_endian_at(bmp->file.data + place, size) : 0;
}

static bool fail_truncated(struct error *err)
{
    return FAIL(err, "the BMP is truncated");
}

static bool is_known_kind(uint32_t compression, uint32_t depth)
{
    switch (compression) {
    case PLAIN:
        return depth == 1 || depth == 2 || depth == 4 || depth == 8 || depth == 16 || depth == 24 ||
               depth == 32;
    case RUNS_OF_8:
        return depth == 8;
    case RUNS_OF_4:
        return depth == 4;
    case MASKS:
    case ALPHA_MASKS:
        return depth == 16 || depth == 32;
    default:
        return false;
    }
}

static bool read_header(struct bmp *bmp, struct bitmap *bitmap, struct error *err)
{
    if (bmp->file.size < AT_WIDTH)
        return fail_truncated(err);
    bmp->header_size = little_endian_at(bmp->file.data + AT_HEADER, 4);
    bool is_old = bmp->header_size == OLD_HEADER;
    if (!is_old && bmp->header_size < MIN_OS2_HEADER)
        return FAIL(err, "the BMP's header is damaged");
    if (bmp->header_size > bmp->file.size - AT_HEADER)
        return fail_truncated(err);
    bmp->tables_end = AT_HEADER + (size_t)bmp->header_size;
    bmp->pixel_offset = field(bmp, AT_PIXEL_OFFSET, 4);
    bmp->depth = field(bmp, is_old ? AT_OLD_DEPTH : AT_DEPTH, 2);
    bmp->compression = field(bmp, AT_COMPRESSION, 4);
    bmp->color_count = field(bmp, AT_COLOR_COUNT, 4);
    if (!is_known_kind(bmp->compression, bmp->depth))
        return FAIL(err,
                    "a BMP with compression %" PRIu32 " and %" PRIu32
                    " bits a pixel cannot be read; save it as PNG",
                    bmp->compression, bmp->depth);
    if (is_old)
        return bitmap_set_size(bitmap, field(bmp, AT_WIDTH, 2), field(bmp, AT_OLD_HEIGHT, 2), err);
    int64_t height = (int32_t)field(bmp, AT_HEIGHT, 4);
    bmp->is_top_down = height < 0;
    return bitmap_set_size(bitmap, (int32_t)field(bmp, AT_WIDTH, 4), llabs(height), err);
}

/* A palette may stop early, where the pixels start. An index past its end is black. */
static bool read_palette(struct bmp *bmp, struct error *err)
{
    size_t entry_size = bmp->header_size == OLD_HEADER ? 3 : 4;
    int64_t count = bmp->color_count ? min64(bmp->color_count, MAX_COLORS) : 1 << bmp->depth;
    if (bmp->pixel_offset > bmp->tables_end)
        count = min64(count, (int64_t)((bmp->pixel_offset - bmp->tables_end) / entry_size));
    const unsigned char *entry = bmp->file.data + bmp->tables_end;
    bmp->tables_end += (size_t)count * entry_size;
    if (bmp->tables_end > bmp->file.size)
        return fail_truncated(err);
    for (int64_t i = 0; i < MAX_COLORS; i++)
        bmp->palette[i] = COLOR_OPAQUE;
    for (int64_t i = 0; i < count; i++, entry += entry_size)
        bmp->palette[i] = rgba(entry[2], entry[1], entry[0], 255);
    color_map_take(bmp->file.palette, bmp->palette, (size_t)min64(count, 1 << bmp->depth));
    return true;
}

/* Only the top 8 bits of a mask count. Fewer are repeated to fill the byte. */
static void set_channel(struct channel *channel, uint32_t mask, uint8_t level_if_absent)
{
    channel->levels[0] = level_if_absent;
    if (!mask)
        return;
    int end = 32 - __builtin_clz(mask);
    channel->mask = mask;
    channel->shift = (int)max64(__builtin_ctz(mask), end - 8);
    int bits = end - channel->shift;
    for (uint32_t value = 0; value < 1U << bits; value++) {
        uint32_t level = value << (8 - bits);
        for (int filled = bits; filled < 8; filled *= 2)
            level |= level >> filled;
        channel->levels[value] = (uint8_t)level;
    }
}

static bool read_masks(struct bmp *bmp, struct error *err)
{
    static const uint32_t usual_16[] = {0x7c00, 0x03e0, 0x001f};
    static const uint32_t usual_32[] = {0xff0000, 0x00ff00, 0x0000ff};
    bool has_masks = bmp->compression != PLAIN;
    if (has_masks && bmp->header_size == WINDOWS_HEADER)
        bmp->tables_end += (bmp->compression == ALPHA_MASKS ? 4 : 3) * sizeof(uint32_t);
    if (bmp->tables_end > bmp->file.size)
        return fail_truncated(err);
    uint32_t masks[CHANNEL_COUNT];
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        masks[i] = field(bmp, AT_MASKS + i * sizeof(uint32_t), 4);
    if (has_masks && !(masks[0] | masks[1] | masks[2] | masks[ALPHA]))
        return FAIL(err, "the BMP's header is damaged: it has no colour masks");
    if (!has_masks) {
        for (size_t i = 0; i < ALPHA; i++)
            masks[i] = bmp->depth == 16 ? usual_16[i] : usual_32[i];
        /* The fourth byte of a plain pixel is padding, unless the header calls it alpha. */
        if (bmp->depth != 32 || masks[ALPHA] != COLOR_OPAQUE || bmp->header_size == MAX_OS2_HEADER)
            masks[ALPHA] = 0;
    }
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        set_channel(&bmp->channels[i], masks[i], i == ALPHA ? 255 : 0);
    return true;
}

/* Rows are numbered in the file's order. */
static uint32_t *row_of(const struct bmp *bmp, const struct bitmap *bitmap, int64_t row)
{
    return bitmap->pixels + (bmp->is_top_down ? row : bitmap->height - 1 - row) * bitmap->width;
}

static uint32_t color_of_masked(const struct bmp *bmp, uint32_t value)
{
    uint32_t color = 0;
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        const struct channel *channel = &bmp->channels[i];
        color |= (uint32_t)channel->levels[(value & channel->mask) >> channel->shift] << 8 * i;
    }
    return color;
}

static void unpack_row(const struct bmp *bmp, const unsigned char *in, int64_t width, uint32_t *out)
{
    if (bmp->depth <= 8) {
        look_up_indexes(in, (int)bmp->depth, bmp->palette, (size_t)width, out);
    } else if (bmp->depth == 24) {
        for (int64_t x = 0; x < width; x++, in += 3)
            out[x] = rgba(in[2], in[1], in[0], 255);
    } else {
        size_t pixel_size = bmp->depth / 8;
        for (int64_t x = 0; x < width; x++, in += pixel_size)
            out[x] = color_of_masked(bmp, little_endian_at(in, pixel_size));
    }
}

static bool read_rows(const struct bmp *bmp, size_t start, struct bitmap *bitmap, struct error *err)
{
    int64_t stride = ceil_divide(bitmap->width * bmp->depth, 32) * 4;
    if (stride * bitmap->height > (int64_t)(bmp->file.size - start))
        return fail_truncated(err);
    bitmap->pixels = allocate_unset((size_t)(bitmap->width * bitmap->height), sizeof(uint32_t));
    for (int64_t row = 0; row < bitmap->height; row++)
        unpack_row(bmp, bmp->file.data + start + row * stride, bitmap->width,
                   row_of(bmp, bitmap, row));
    return true;
}

/* Pixels that the runs pass over have the first colour. Writers often code a row's padding too, so
 * whatever lies past its end is dropped. */
static bool read_runs(const struct bmp *bmp, size_t start, struct bitmap *bitmap, struct error *err)
{
    int64_t width = bitmap->width, height = bitmap->height;
    bitmap->pixels = allocate_unset((size_t)(width * height), sizeof(uint32_t));
    for (int64_t i = 0; i < width * height; i++)
        bitmap->pixels[i] = bmp->palette[0];
    const unsigned char *in = bmp->file.data + start, *end = bmp->file.data + bmp->file.size;
    int64_t x = 0, row = 0;
    while (row < height - 1 || (row < height && x < width)) {
        if (end - in < 2)
            return fail_truncated(err);
        int64_t count = in[0], value = in[1];
        in += 2;
        uint32_t *out = row_of(bmp, bitmap, row) + min64(x, width);
        int64_t room = max64(width - x, 0);
        if (count) {
            /* With 4 bits, a run takes the byte's two colours in turn. */
            uint32_t colors[2] = {bmp->palette[value], bmp->palette[value]};
            if (bmp->depth == 4)
                unpack_row(bmp, in - 1, 2, colors);
            for (int64_t i = 0; i < min64(count, room); i++)
                out[i] = colors[i % 2];
            x += count;
        } else if (value == END_OF_IMAGE) {
            break;
        } else if (value == END_OF_ROW) {
            x = 0;
            row++;
        } else if (value == JUMP) {
            if (end - in < 2)
                return fail_truncated(err);
            x += in[0];
            row += in[1];
            in += 2;
        } else {
            int64_t padded_size = ceil_divide(value * bmp->depth, 16) * 2;
            if (end - in < padded_size)
                return fail_truncated(err);
            unpack_row(bmp, in, min64(value, room), out);
            x += value;
            in += padded_size;
        }
    }
    return true;
}

bool decode_bmp(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct bmp bmp = {.file = image};
    if (!read_header(&bmp, bitmap, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    bool has_tables = bmp.depth <= 8 ? read_palette(&bmp, err) : read_masks(&bmp, err);
    if (!has_tables)
        return false;
    size_t start = bmp.pixel_offset > bmp.tables_end ? bmp.pixel_offset : bmp.tables_end;
    if (start > image.size)
        return fail_truncated(err);
    if (bmp.compression == RUNS_OF_8 || bmp.compression == RUNS_OF_4)
        return read_runs(&bmp, start, bitmap, err);
    return read_rows(&bmp, start, bitmap, err);
}
