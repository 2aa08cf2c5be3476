#include "codec/decode.h"

#include "base/color.h"
#include "base/stated_limits.h"
#include "files/git_marks.h"
#include "platform/simd.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool check_image_size(int64_t width, int64_t height, struct error *err)
{
    if (width <= 0 || height <= 0)
        return FAIL(err, "it has no pixels");
    if (width > MAX_IMAGE_PIXELS / height)
        return FAIL(err, "%" PRId64 " x %" PRId64 " passes the limit of %" PRId64 " pixels", width,
                    height, MAX_IMAGE_PIXELS);
    return true;
}

bool bitmap_set_size(struct bitmap *bitmap, int64_t width, int64_t height, struct error *err)
{
    if (!check_image_size(width, height, err))
        return false;
    *bitmap = (struct bitmap){.width = width, .height = height};
    return true;
}

bool image_wants_pixels(struct encoded_image image, const struct bitmap *bitmap)
{
    if (image.size_only)
        return false;
    return !image.size_check.accepts || image.size_check.accepts(image.size_check.context, bitmap);
}

void look_up_indexes(const unsigned char *indexes, int depth, const uint32_t *palette, size_t count,
                     uint32_t *colors)
{
    if (depth == 8) {
        for (size_t i = 0; i < count; i++)
            colors[i] = palette[indexes[i]];
        return;
    }
    unsigned mask = (1U << depth) - 1;
    for (size_t i = 0, bit = 0; i < count; i++, bit += (size_t)depth)
        colors[i] = palette[(unsigned)indexes[bit / 8] >> (8 - depth - (int)(bit % 8)) & mask];
}

typedef uint32_t eight_words __attribute__((vector_size(32)));
typedef uint16_t sixteen_halves __attribute__((vector_size(32)));

/* This is premultiply(), for eight colours. */
ALWAYS_INLINE void premultiply_eight(uint32_t *pixels)
{
    eight_words colors;
    memcpy(&colors, pixels, sizeof colors);
    eight_words alphas = colors >> 24;
    sixteen_halves factors = (sixteen_halves)(alphas | alphas << 16);
    sixteen_halves red_and_blue = ((sixteen_halves)colors & 0xff) * factors + 0x80;
    sixteen_halves green_and_alpha =
        ((sixteen_halves)(colors | COLOR_OPAQUE) >> 8) * factors + 0x80;
    red_and_blue = (red_and_blue + (red_and_blue >> 8)) >> 8;
    green_and_alpha = (green_and_alpha + (green_and_alpha >> 8)) & 0xff00;
    colors = (eight_words)(red_and_blue | green_and_alpha);
    memcpy(pixels, &colors, sizeof colors);
}

/* It does not pass over opaque or clear runs, since guessing wrongly where those end costs more. */
ALWAYS_INLINE void premultiply_in_vectors(uint32_t *pixels, int64_t count)
{
    int64_t start = 0;
    for (; start + 8 <= count; start += 8)
        premultiply_eight(pixels + start);
    for (; start < count; start++)
        pixels[start] = premultiply(pixels[start]);
}

static TARGET_AVX2 void premultiply_all_avx2(uint32_t *pixels, int64_t count)
{
    premultiply_in_vectors(pixels, count);
}

void premultiply_all(uint32_t *pixels, int64_t count)
{
    if (use_avx2())
        premultiply_all_avx2(pixels, count);
    else
        premultiply_in_vectors(pixels, count);
}

static void unpremultiply_all(uint32_t *pixels, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        pixels[i] = unpremultiply(pixels[i]);
}

static void describe_unreadable(const struct format_spec *format, struct error *err)
{
    if (format)
        error_set(err, "%s images cannot be read; save it as ", format->name);
    else
        error_set(err, "it is damaged, or not a ");
    image_format_list_readable(err);
    if (!format)
        error_append(err, " image");
}

static bool decode(struct encoded_image image, bool straight, struct bitmap *bitmap,
                   struct error *err)
{
    *bitmap = (struct bitmap){0};
    if (!image.size)
        return FAIL(err, "the file is empty");
    const struct format_spec *format = image_format_recognise(image.data, image.size);
    bool sound = false;
    if (format && format->decode)
        sound = format->decode(image, bitmap, err);
    else
        describe_unreadable(format, err);
    if (!sound) {
        /* Git marks only text, and pixels may spell anything. */
        if (!memchr(image.data, 0, image.size))
            find_git_marks(image.data, image.size, err);
        free(bitmap->pixels);
        *bitmap = (struct bitmap){0};
        return false;
    }
    if (!bitmap->pixels)
        return true;
    int64_t count = bitmap->width * bitmap->height;
    if (straight && format->decodes_premultiplied)
        unpremultiply_all(bitmap->pixels, count);
    else if (!straight && !format->decodes_premultiplied)
        premultiply_all(bitmap->pixels, count);
    return true;
}

bool image_decode(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    return decode(image, false, bitmap, err);
}

bool image_decode_straight(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    return decode(image, true, bitmap, err);
}
