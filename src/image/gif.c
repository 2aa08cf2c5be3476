/* Given a whole animation, libcgif works on one thread, copies and compares every frame in full,
 * and stores them all in full if any pixel is transparent. So each frame goes to it as a file of
 * its own, from which the frame's blocks are then taken. */
#include "image/gif.h"

#include "base/color.h"

#include <cgif.h>
#include <string.h>

enum {
    SCREEN_FLAGS_PLACE = 10,
    HEADER_SIZE = 13,
    CONTROL_LABEL = 0xf9,
    CONTROL_SIZE = 8,
    DISPOSAL_SHIFT = 2,
    DISPOSAL_KEEP = 1,
    DISPOSAL_ERASE = 2,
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

static void encode(const struct color_table *palette, struct gif_image image, uint32_t attributes,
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

void gif_encode_still(const struct color_table *palette, struct gif_image image, struct bytes *out)
{
    encode(palette, image, palette->shows_clear ? CGIF_ATTR_HAS_TRANSPARENCY : 0, 0, out);
}

/* The frame's graphic control extension comes after the palette and any other extensions. */
static unsigned char *find_control(unsigned char *file)
{
    unsigned char *block = file + HEADER_SIZE + 3 * (2 << (file[SCREEN_FLAGS_PLACE] & 7));
    for (; block[1] != CONTROL_LABEL; block++)
        for (block += 2; *block;)
            block += 1 + *block;
    return block;
}

void gif_encode_frame(const struct color_table *palette, struct gif_frame frame, struct bytes *out)
{
    encode(palette, frame.image, CGIF_ATTR_IS_ANIMATED, frame.duration, out);
    unsigned char *control = find_control(out->items), *descriptor = control + CONTROL_SIZE;
    bool transparent = frame.is_first ? palette->shows_clear : color_table_has_clear(palette);
    control[3] =
        (unsigned char)((frame.is_erased ? DISPOSAL_ERASE : DISPOSAL_KEEP) << DISPOSAL_SHIFT |
                        transparent);
    control[6] = 0; /* the transparent index */
    uint16_t corner[] = {(uint16_t)frame.image.area.left, (uint16_t)frame.image.area.top};
    memcpy(descriptor + 1, corner, sizeof corner);

    out->count -= !frame.is_last; /* the trailer */
    if (!frame.is_first) {
        out->count -= (size_t)(control - out->items);
        memmove(out->items, control, out->count);
    }
}
