#include "codec/decode.h"

#include "base/color.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "files/git_marks.h"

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
        colors[i] = palette[indexes[bit / 8] >> (8 - depth - (int)(bit % 8)) & mask];
}

typedef uint32_t four_words __attribute__((vector_size(16)));
typedef uint16_t eight_halves __attribute__((vector_size(16)));

/* Multiplies each value by its factor/255, and rounds as pixel_scale() does. */
static inline four_words scale_halves(four_words values, four_words factors)
{
    eight_halves products = (eight_halves)values * (eight_halves)factors + 0x80;
    return (four_words)((products + (products >> 8)) >> 8);
}

static inline four_words premultiply_four(four_words colors)
{
    four_words alphas = colors >> 24;
    four_words factors = alphas | alphas << 16;
    four_words red_and_blue = scale_halves(colors & 0x00ff00ff, factors);
    four_words green = scale_halves(colors >> 8 & 0xff, factors);
    return red_and_blue | green << 8 | (colors & COLOR_OPAQUE);
}

/* Most runs of pixels are all opaque or all clear. */
static void premultiply_all(uint32_t *pixels, int64_t count)
{
    enum { RUN = 16, PARTS = RUN / 4 };
    int64_t start = 0;
    for (; start + RUN <= count; start += RUN) {
        four_words run[PARTS];
        memcpy(run, pixels + start, sizeof run);
        four_words in_all = run[0] & run[1] & run[2] & run[3];
        four_words in_any = run[0] | run[1] | run[2] | run[3];
        if (alpha_of(in_all[0] & in_all[1] & in_all[2] & in_all[3]) == 255)
            continue;
        if (!alpha_of(in_any[0] | in_any[1] | in_any[2] | in_any[3])) {
            memset(pixels + start, 0, sizeof run);
            continue;
        }
        for (int64_t i = 0; i < PARTS; i++) {
            four_words part = premultiply_four(run[i]);
            memcpy(pixels + start + 4 * i, &part, sizeof part);
        }
    }
    for (; start < count; start++)
        pixels[start] = premultiply(pixels[start]);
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
