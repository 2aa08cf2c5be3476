/* TGA source images: indexed, grey or in colour, plain or in runs. stb_image drops the alpha of
 * some, misplaces the palette of others, and passes a truncated file as sound. */
#include "base/color.h"
#include "base/integers.h"
#include "base/memory.h"
#include "codec/decode.h"

#include <stdlib.h>

enum {
    AT_ID_SIZE = 0,
    AT_HAS_PALETTE = 1,
    AT_KIND = 2,
    AT_FIRST_INDEX = 3,
    AT_COLOR_COUNT = 5,
    AT_PALETTE_DEPTH = 7,
    AT_WIDTH = 12,
    AT_HEIGHT = 14,
    AT_DEPTH = 16,
    AT_FLAGS = 17,
    TGA_HEADER_SIZE = 18,
};
enum { INDEXED = 1, TRUE_COLOR = 2, GREY = 3, IN_RUNS = 8 };
enum { ALPHA_BIT_COUNT = 0x0f, FROM_TOP = 0x20, RESERVED_FLAGS = 0xc0 };
enum { PACKET_IS_RUN = 0x80 };

struct tga {
    int kind, depth, palette_depth, flags;
    bool has_runs;
    int64_t width, height;
    size_t first_index, color_count;
    uint32_t *palette;
    const unsigned char *next, *end;
};

static struct tga read_header(const unsigned char *data, size_t size)
{
    return (struct tga){
        .kind = data[AT_KIND] & ~IN_RUNS,
        .depth = data[AT_DEPTH],
        .palette_depth = data[AT_PALETTE_DEPTH],
        .flags = data[AT_FLAGS],
        .has_runs = data[AT_KIND] & IN_RUNS,
        .width = little_endian_at(data + AT_WIDTH, 2),
        .height = little_endian_at(data + AT_HEIGHT, 2),
        .first_index = little_endian_at(data + AT_FIRST_INDEX, 2),
        .color_count = little_endian_at(data + AT_COLOR_COUNT, 2),
        .next = data + TGA_HEADER_SIZE,
        .end = data + size,
    };
}

static bool is_known_depth(int depth)
{
    return depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

bool is_plausible_tga(const unsigned char *data, size_t size)
{
    if (size < TGA_HEADER_SIZE)
        return false;
    struct tga tga = read_header(data, size);
    bool is_known_kind = tga.kind >= INDEXED && tga.kind <= GREY && !(tga.flags & RESERVED_FLAGS);
    bool is_palette_right =
        data[AT_HAS_PALETTE] == (tga.kind == INDEXED) && (!tga.color_count || tga.palette_depth);
    return is_known_kind && is_known_depth(tga.depth) && tga.width && tga.height &&
           is_palette_right;
}

static size_t size_of_depth(int depth)
{
    return (size_t)(depth + 7) / 8;
}

/* Returns NULL if the file has fewer bytes left. */
static const unsigned char *take(struct tga *tga, size_t size)
{
    if (size > (size_t)(tga->end - tga->next))
        return NULL;
    tga->next += size;
    return tga->next - size;
}

static uint32_t widen_5_bits(uint32_t value)
{
    return (value & 31) * 255 / 31;
}

/* Gives the colours of `count` pixels or palette entries that are not indexes. */
static void unpack_colors(const struct tga *tga, int depth, const unsigned char *in, size_t count,
                          uint32_t *out)
{
    if (depth == 32) {
        for (size_t i = 0; i < count; i++, in += 4)
            out[i] = rgba(in[2], in[1], in[0], in[3]);
    } else if (depth == 24) {
        for (size_t i = 0; i < count; i++, in += 3)
            out[i] = rgba(in[2], in[1], in[0], 255);
    } else if (depth == 8) {
        for (size_t i = 0; i < count; i++)
            out[i] = rgba(in[i], in[i], in[i], 255);
    } else if (depth == 16 && tga->kind == GREY) {
        for (size_t i = 0; i < count; i++, in += 2)
            out[i] = rgba(in[0], in[0], in[0], in[1]);
    } else {
        bool has_alpha = depth == 16 && tga->flags & ALPHA_BIT_COUNT;
        for (size_t i = 0; i < count; i++, in += 2) {
            uint32_t value = little_endian_at(in, 2);
            out[i] = rgba(widen_5_bits(value >> 10), widen_5_bits(value >> 5), widen_5_bits(value),
                          !has_alpha || value >> 15 ? 255 : 0);
        }
    }
}

/* An index outside the palette has the first colour. Returns false if the file ends too soon. */
static bool read_pixels(struct tga *tga, size_t count, uint32_t *out)
{
    size_t pixel_size = size_of_depth(tga->depth);
    const unsigned char *in = take(tga, count * pixel_size);
    if (!in)
        return false;
    if (tga->kind != INDEXED) {
        unpack_colors(tga, tga->depth, in, count, out);
        return true;
    }
    for (size_t i = 0; i < count; i++, in += pixel_size) {
        size_t entry = little_endian_at(in, pixel_size) - tga->first_index;
        out[i] = tga->palette[entry < tga->color_count ? entry : 0];
    }
    return true;
}

/* A packet may go on into the next row. */
static bool read_packets(struct tga *tga, int64_t count, uint32_t *out)
{
    for (uint32_t *end = out + count; out < end;) {
        const unsigned char *head = take(tga, 1);
        if (!head)
            return false;
        bool is_run = *head & PACKET_IS_RUN;
        size_t length = (size_t)min64((*head & ~PACKET_IS_RUN) + 1, end - out);
        if (!read_pixels(tga, is_run ? 1 : length, out))
            return false;
        for (size_t i = 1; is_run && i < length; i++)
            out[i] = out[0];
        out += length;
    }
    return true;
}

/* The pixels are in the order of the file. Returns false if it ends too soon. */
static bool read_body(struct tga *tga, size_t id_size, uint32_t *pixels)
{
    size_t entry_count = tga->kind == INDEXED ? tga->color_count : 0;
    const unsigned char *id = take(tga, id_size + entry_count * size_of_depth(tga->palette_depth));
    if (!id)
        return false;
    tga->palette = allocate_unset(entry_count, sizeof *tga->palette);
    unpack_colors(tga, tga->palette_depth, id + id_size, entry_count, tga->palette);
    int64_t count = tga->width * tga->height;
    return tga->has_runs ? read_packets(tga, count, pixels)
                         : read_pixels(tga, (size_t)count, pixels);
}

static void turn_upside_down(const struct bitmap *bitmap)
{
    for (int64_t y = 0; y < bitmap->height / 2; y++) {
        uint32_t *upper = bitmap->pixels + y * bitmap->width;
        uint32_t *lower = bitmap->pixels + (bitmap->height - 1 - y) * bitmap->width;
        for (int64_t x = 0; x < bitmap->width; x++) {
            uint32_t color = upper[x];
            upper[x] = lower[x];
            lower[x] = color;
        }
    }
}

/* Old programs declare the top bit of a 16-bit colour to be alpha, and never set it. */
static void ignore_unset_alpha_bits(const struct tga *tga, uint32_t *pixels)
{
    int color_depth = tga->kind == INDEXED ? tga->palette_depth : tga->depth;
    if (color_depth != 16 || tga->kind == GREY)
        return;
    int64_t count = tga->width * tga->height;
    for (int64_t i = 0; i < count; i++)
        if (alpha_of(pixels[i]))
            return;
    for (int64_t i = 0; i < count; i++)
        pixels[i] |= COLOR_OPAQUE;
}

bool decode_tga(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct tga tga = read_header(image.data, image.size);
    if (tga.kind == INDEXED && (!tga.color_count || !is_known_depth(tga.palette_depth)))
        return FAIL(err, "the TGA header is damaged");
    if (!bitmap_set_size(bitmap, tga.width, tga.height, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    bitmap->pixels = allocate_unset((size_t)(tga.width * tga.height), sizeof *bitmap->pixels);
    bool is_whole = read_body(&tga, image.data[AT_ID_SIZE], bitmap->pixels);
    free(tga.palette);
    if (!is_whole)
        return FAIL(err, "the TGA is truncated");
    ignore_unset_alpha_bits(&tga, bitmap->pixels);
    /* Tiled ignores the flag for rows that run from the right, and maps are made to suit that. */
    if (!(tga.flags & FROM_TOP))
        turn_upside_down(bitmap);
    return true;
}
