/* decode.h: source images, recognised by content. Safe on several threads at once. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct bitmap {
    int64_t width, height;
    uint32_t *pixels; /* premultiplied, row after row; the caller frees them */
};

struct encoded_image {
    const unsigned char *data;
    size_t size;    /* below 2 GiB */
    bool size_only; /* the pixels are not wanted, and stay NULL */
};

/* Reads PNG, JPEG, BMP, GIF, TGA, WebP and SVG. */
bool image_decode(struct encoded_image image, struct bitmap *bitmap, struct error *err);
/* The same, but gives colours in place of premultiplied pixels. */
bool image_decode_straight(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool image_is_svg(struct encoded_image image);
/* Sets the size, unless it passes the limit on a source image. */
bool bitmap_set_size(struct bitmap *bitmap, int64_t width, int64_t height, struct error *err);

/* The decoders behind image_decode(). All but the last give straight alpha. */
bool decode_png(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_jpeg(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_with_stb(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_svg(struct encoded_image image, struct bitmap *bitmap, struct error *err);
/* Fails if the file is cut short, or its first frame lacks pixels. */
bool check_gif(struct encoded_image image, struct error *err);
