/* Given a whole animation, libcgif works on one thread, copies and compares every frame in full,
 * and stores them all in full if any pixel is transparent. So each frame goes to it as a file of
 * its own, from which the frame's blocks are then taken. */
#include "image/gif.h"

#include "base/color.h"

#include <cgif.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCREEN_SIZE_PLACE = 6,
    SCREEN_FLAGS_PLACE = 10,
    HEADER_SIZE = 13,
    EXTENSION_MARK = 0x21,
    CONTROL_SIZE = 8,
    DISPOSAL_SHIFT = 2,
    DISPOSAL_KEEP = 1,
    DISPOSAL_ERASE = 2,

    FEWEST_CODES_IN_TABLE = 4096 - PALETTE_CAPACITY - 2,
    PROBED_STRETCH = 1024,
    PADDED_WIDTH = 16384,
};

void gif_round_alpha(uint32_t *colors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        colors[i] = alpha_of(colors[i]) >= 128 ? colors[i] | COLOR_OPAQUE : 0;
}

static int append(void *out, const uint8_t *data, const size_t size)
{
    bytes_append(out, data, size);
    return 0;
}

static bool repeats_a_pair(const unsigned char *indexes)
{
    uint64_t seen[PALETTE_CAPACITY][PALETTE_CAPACITY / 64] = {0};
    for (size_t i = 0; i + 3 < PROBED_STRETCH; i++) {
        seen[indexes[i]][indexes[i + 1] / 64] |= UINT64_C(1) << indexes[i + 1] % 64;
        if (seen[indexes[i + 2]][indexes[i + 3] / 64] >> indexes[i + 3] % 64 & 1)
            return true;
    }
    return false;
}

/* libcgif 0.3 has room for one code a pixel, forgetting the code that clears each full table, and
 * writes past its buffer unless matches make up for those. A stretch that repeats a pair of pixels
 * holds a match, or else one of those clearings. */
static bool has_enough_matches(const unsigned char *indexes, size_t count)
{
    size_t needed = 2 * (count / FEWEST_CODES_IN_TABLE);
    for (size_t start = 0; needed && start + PROBED_STRETCH <= count; start += PROBED_STRETCH)
        needed -= repeats_a_pair(indexes + start);
    return !needed;
}

static void compress(const struct color_table *palette, struct gif_image image, uint32_t attributes,
                     int64_t duration, struct bytes *out)
{
    uint8_t table[3 * PALETTE_CAPACITY];
    for (size_t i = 0; i < palette->set.count; i++)
        memcpy(table + 3 * i, &palette->set.colors[i], 3);
    out->count = 0;
    CGIF *gif = cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = table,
        .numGlobalPaletteEntries = (uint16_t)palette->set.count,
        .attrFlags = attributes,
        .width = (uint16_t)rect_width(image.area),
        .height = (uint16_t)rect_height(image.area),
        .numLoops = CGIF_INFINITE_LOOP,
        .pWriteFn = append,
        .pContext = out,
    });
    CGIF_FrameConfig frame = {.pImageData = image.indexes,
                              .delay = (uint16_t)(duration / GIF_TIME_STEP)};
    /* The indexes are valid and the writes cannot fail, which leaves only memory. */
    if (!gif || cgif_addframe(gif, &frame) != CGIF_OK || cgif_close(gif) != CGIF_OK)
        memory_exhausted();
}

/* It comes after the palette and any extensions. */
static unsigned char *find_descriptor(unsigned char *file)
{
    unsigned char *block = file + HEADER_SIZE + 3 * (size_t)(2 << (file[SCREEN_FLAGS_PLACE] & 7));
    for (; *block == EXTENSION_MARK; block++)
        for (block += 2; *block;)
            block += 1 + *block;
    return block;
}

/* Makes a file of one image, and returns its descriptor. The rare image without enough matches is
 * followed by a blank run that has them, which decoders pass over. */
static unsigned char *encode(const struct color_table *palette, struct gif_image image,
                             uint32_t attributes, int64_t duration, struct bytes *out)
{
    int64_t count = rect_area(image.area);
    if (has_enough_matches(image.indexes, (size_t)count)) {
        compress(palette, image, attributes, duration, out);
    } else {
        struct rect padded =
            rect_at(0, 0, PADDED_WIDTH, (count + count / PROBED_STRETCH) / PADDED_WIDTH + 2);
        unsigned char *indexes =
            memcpy(allocate((size_t)rect_area(padded), 1), image.indexes, (size_t)count);
        compress(palette, (struct gif_image){padded, indexes}, attributes, duration, out);
        free(indexes);
    }
    uint16_t corner[] = {(uint16_t)image.area.left, (uint16_t)image.area.top};
    uint16_t size[] = {(uint16_t)rect_width(image.area), (uint16_t)rect_height(image.area)};
    unsigned char *descriptor = find_descriptor(out->items);
    memcpy(out->items + SCREEN_SIZE_PLACE, size, sizeof size);
    memcpy(descriptor + 1, corner, sizeof corner);
    memcpy(descriptor + 1 + sizeof corner, size, sizeof size);
    return descriptor;
}

void gif_encode_still(const struct color_table *palette, struct gif_image image, struct bytes *out)
{
    encode(palette, image, palette->shows_clear ? CGIF_ATTR_HAS_TRANSPARENCY : 0, 0, out);
}

void gif_encode_frame(const struct color_table *palette, struct gif_frame frame, struct bytes *out)
{
    unsigned char *control =
        encode(palette, frame.image, CGIF_ATTR_IS_ANIMATED, frame.duration, out) - CONTROL_SIZE;
    bool transparent = frame.is_first ? palette->shows_clear : color_table_has_clear(palette);
    control[3] =
        (unsigned char)((frame.is_erased ? DISPOSAL_ERASE : DISPOSAL_KEEP) << DISPOSAL_SHIFT |
                        transparent);
    control[6] = 0; /* the transparent index */

    out->count -= !frame.is_last; /* the trailer */
    if (!frame.is_first) {
        out->count -= (size_t)(control - out->items);
        memmove(out->items, control, out->count);
    }
}
