/* decode.h: source images, recognised by content. Safe on several threads at once. */
#pragma once

#include "base/error.h"
#include "codec/format.h"
#include "codec/palette/color_map.h"

#include <stddef.h>
#include <stdint.h>

struct file_source;

struct bitmap {
    int64_t width, height;
    uint32_t *pixels; /* They are premultiplied, row after row. The caller frees them. */
    /* If it is not NULL, the pixels are stand-ins for its indexes. Only an image store sets it. */
    const struct color_map *palette;
};

/* Lets a caller decide from an image's size whether it is worth decoding. */
struct size_check {
    bool (*accepts)(void *context, const struct bitmap *size);
    void *context;
};

struct encoded_image {
    const unsigned char *data;
    size_t size; /* It is below 2 GiB. */
    /* With `size_only`, or a check that refuses, decoding succeeds with the size and no pixels. */
    bool size_only;
    struct size_check size_check;
    int64_t unwanted_rows; /* The last so many must be sound, but may be left out of the pixels. */
    /* An SVG's links start from `path`, and are read in `files`. With no path, it may have none. */
    const char *path;
    const struct file_source *files;
    /* If it is not NULL, an indexed image puts its palette here, and gives stand-ins for colours.
     * Any other image leaves it alone. */
    struct color_map *palette;
};

/* Reads any format of format.h that has a reader. Of an animation, it gives the first frame. */
bool image_decode(struct encoded_image image, struct bitmap *bitmap, struct error *err);
/* The same, but gives colours in place of premultiplied pixels. */
bool image_decode_straight(struct encoded_image image, struct bitmap *bitmap, struct error *err);

/* Does premultiply() to each colour, several at a time. */
void premultiply_all(uint32_t *pixels, int64_t count);

/* Reads a number of up to 4 bytes. */
static inline uint32_t little_endian_at(const unsigned char *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

/* Fails if the size is empty, or passes the limit on a source image. */
bool check_image_size(int64_t width, int64_t height, struct error *err);
/* Sets the size, unless that check fails. */
bool bitmap_set_size(struct bitmap *bitmap, int64_t width, int64_t height, struct error *err);
/* A reader asks this once, when it has set the size. */
bool image_wants_pixels(struct encoded_image image, const struct bitmap *bitmap);
/* Gives the colours of `count` indexes of 1, 2, 4 or 8 bits, packed from the top of each byte. */
void look_up_indexes(const unsigned char *indexes, int depth, const uint32_t *palette, size_t count,
                     uint32_t *colors);
