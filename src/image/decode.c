#include "image/decode.h"

#include "base/color.h"
#include "base/geometry.h"
#include "base/memory.h"
#include "base/stated_limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

static bool has_at(struct encoded_image image, size_t offset, const char *text)
{
    return image.size >= offset + strlen(text) && !memcmp(image.data + offset, text, strlen(text));
}

bool image_is_svg(struct encoded_image image)
{
    bool is_markup = has_at(image, 0, "\xef\xbb\xbf") ||
                     (image.size && image.data[0] && strchr("< \t\r\n", image.data[0]));
    bool is_gzip = has_at(image, 0, "\x1f\x8b");
    return is_gzip || (is_markup && memmem(image.data, image.size, "<svg", 4));
}

bool bitmap_set_size(struct bitmap *bitmap, int64_t width, int64_t height, struct error *err)
{
    if (width <= 0 || height <= 0)
        return FAIL(err, "it has no pixels");
    if (width > MOST_IMAGE_PIXELS / height)
        return FAIL(err, "%" PRId64 " x %" PRId64 " passes the limit of %" PRId64 " pixels", width,
                    height, MOST_IMAGE_PIXELS);
    *bitmap = (struct bitmap){width, height, NULL};
    return true;
}

static bool decode_webp(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    int width, height;
    if (!WebPGetInfo(image.data, image.size, &width, &height))
        return FAIL(err, "the WebP header is damaged");
    if (!bitmap_set_size(bitmap, width, height, err))
        return false;
    if (image.size_only)
        return true;
    size_t count = (size_t)width * (size_t)height;
    bitmap->pixels = allocate(count, sizeof *bitmap->pixels);
    return WebPDecodeRGBAInto(image.data, image.size, (uint8_t *)bitmap->pixels, count * 4,
                              width * 4) ||
           FAIL(err, "the WebP data is damaged, truncated or animated");
}

/* Most runs of pixels are all opaque or all clear. */
static void premultiply_all(uint32_t *pixels, int64_t count)
{
    enum { RUN = 16 };
    for (int64_t start = 0; start < count; start += RUN) {
        uint32_t *run = pixels + start, in_all = COLOR_OPAQUE, in_any = 0;
        for (int i = 0; start + RUN <= count && i < RUN; i++) {
            in_all &= run[i];
            in_any |= run[i];
        }
        if (start + RUN > count || (in_all != COLOR_OPAQUE && alpha_of(in_any)))
            for (int64_t i = 0; i < min64(RUN, count - start); i++)
                run[i] = premultiply(run[i]);
        else if (!alpha_of(in_any))
            memset(run, 0, RUN * sizeof *run);
    }
}

static void unpremultiply_all(uint32_t *pixels, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        pixels[i] = unpremultiply(pixels[i]);
}

static bool decode(struct encoded_image image, bool straight, struct bitmap *bitmap,
                   struct error *err)
{
    *bitmap = (struct bitmap){0};
    if (!image.size)
        return FAIL(err, "the file is empty");
    if (has_at(image, 0, "version https://git-lfs"))
        return FAIL(err, "it is a Git LFS pointer; run 'git lfs pull' to get the image");
    bool is_svg = image_is_svg(image);
    bool is_webp = has_at(image, 0, "RIFF") && has_at(image, 8, "WEBP");
    if (!(is_svg                         ? decode_svg
          : is_webp                      ? decode_webp
          : has_at(image, 0, "\x89PNG")  ? decode_png
          : has_at(image, 0, "\xff\xd8") ? decode_jpeg
                                         : decode_with_stb)(image, bitmap, err)) {
        free(bitmap->pixels);
        *bitmap = (struct bitmap){0};
        return false;
    }
    if (bitmap->pixels && is_svg == straight)
        (straight ? unpremultiply_all : premultiply_all)(bitmap->pixels,
                                                         bitmap->width * bitmap->height);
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
