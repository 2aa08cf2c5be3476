/* What is known of image formats without writing one. */
#include "base/names.h"
#include "base/path.h"
#include "base/stated_limits.h"
#include "image/encode.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* stb_image_write computes sizes in `int`, and libcgif counts the bits that it writes in 32. */
#define MOST_STB_PIXELS INT64_C(500000000)
#define MOST_GIF_PIXELS (INT64_C(1) << 28)

static const struct {
    const char *name, *other_name;
    int64_t longest_side, most_pixels;
} formats[] = {
    [FORMAT_PNG] = {"PNG", "APNG", LONGEST_OUTPUT_SIDE, INT64_MAX},
    [FORMAT_JPEG] = {"JPEG", "JPG", 65500, INT64_MAX},
    [FORMAT_BMP] = {"BMP", "BMP", LONGEST_OUTPUT_SIDE, MOST_STB_PIXELS},
    [FORMAT_TGA] = {"TGA", "TGA", 65535, MOST_STB_PIXELS},
    [FORMAT_WEBP] = {"WebP", "WebP", 16383, MOST_STB_PIXELS},
    [FORMAT_GIF] = {"GIF", "GIF", 65535, MOST_GIF_PIXELS},
};

bool image_format_find(const char *name, enum image_format *format)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!strcasecmp(name, formats[i].name) || !strcasecmp(name, formats[i].other_name)) {
            *format = (enum image_format)i;
            return true;
        }
    }
    return false;
}

bool image_format_is_foreign(const char *extension)
{
    static const char *const foreign[] = {
        "avif", "cur", "dds",  "exr", "hdr",  "heic", "heif", "icns", "ico", "jp2",
        "jxl",  "ktx", "ktx2", "pam", "pbm",  "pcx",  "pdf",  "pgm",  "pnm", "ppm",
        "psd",  "qoi", "svg",  "tif", "tiff", "wbmp", "xbm",  "xcf",  "xpm"};
    return name_is_among(extension, foreign, COUNT_OF(foreign));
}

bool image_format_check_size(const struct encode_options *options, int64_t width, int64_t height,
                             struct error *err)
{
    enum image_format format = options->format;
    int64_t allowed = options->most_pixels ? options->most_pixels : MOST_OUTPUT_PIXELS;
    bool too_long = max64(width, height) > formats[format].longest_side;
    if (!too_long && width * height <= min64(allowed, formats[format].most_pixels))
        return true;
    error_set(err, "the picture would be %" PRId64 " x %" PRId64 ", past the ", width, height);
    if (!too_long && allowed <= formats[format].most_pixels)
        error_append(err,
                     "limit of %" PRId64
                     " pixels; shrink it with --scale or --size, or raise --max-pixels",
                     allowed);
    else
        error_append(err, "%s limit of %" PRId64 " pixels%s; shrink it with --scale or --size%s",
                     formats[format].name,
                     too_long ? formats[format].longest_side : formats[format].most_pixels,
                     too_long ? " a side" : "", format == FORMAT_PNG ? "" : ", or write a PNG");
    return false;
}

/* TGA has no signature, so this looks for a plausible header. */
static bool starts_like_tga(const unsigned char *start)
{
    int kind = start[2] & ~8, depth = start[16];
    return start[1] <= 1 && kind >= 1 && kind <= 3 && depth && depth <= 32 && depth % 8 == 0;
}

static bool starts_like_image(const unsigned char *start)
{
    bool is_bmp = !memcmp(start, "BM", 2) && !memcmp(start + 15, "\0\0\0", 3);
    bool is_webp = !memcmp(start, "RIFF", 4) && !memcmp(start + 8, "WEBP", 4);
    return !memcmp(start, "\x89PNG", 4) || !memcmp(start, "\xff\xd8\xff", 3) ||
           !memcmp(start, "GIF8", 4) || is_bmp || is_webp || starts_like_tga(start);
}

bool file_looks_like_image(const char *path)
{
    struct error ignored;
    unsigned char start[18] = {0};
    int descriptor = file_open_unconfined(path, &ignored);
    if (descriptor < 0)
        return false;
    bool looks = read(descriptor, start, sizeof start) > 0 && starts_like_image(start);
    close(descriptor);
    return looks;
}
