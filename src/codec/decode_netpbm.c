/* Binary PPM and PGM source images, through stb_image. It does not scale samples to their stated
 * maximum or notice a short file, and it overruns a buffer on 16-bit samples. So the header is
 * checked here, and stb_image is given only whole files whose maximum is 255. */
#include "base/memory.h"
#include "codec/decode.h"
#include "codec/stb.h"

#include <ctype.h>
#include <inttypes.h>

enum { SIGNATURE_SIZE = 2, MAX_SAMPLE = 255, MAX_SIDE = 1 << 24 /* as in stb_image */ };

/* Reads the number after any white space and comments, and moves `*next` past it. Returns -1 if
 * there is none, or it is above MAX_SIDE. */
static int64_t read_number(const unsigned char **next, const unsigned char *end)
{
    const unsigned char *c = *next;
    for (bool in_comment = false; c < end && (in_comment || isspace(*c) || *c == '#'); c++)
        in_comment = *c == '#' || (in_comment && *c != '\n' && *c != '\r');
    const unsigned char *start = c;
    int64_t number = 0;
    for (; c < end && isdigit(*c) && number <= MAX_SIDE; c++)
        number = number * 10 + (*c - '0');
    *next = c;
    return c > start && number <= MAX_SIDE ? number : -1;
}

static bool read_header(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    bool is_grey = image.data[1] == '5';
    const char *format = is_grey ? "PGM" : "PPM";
    const unsigned char *next = image.data + SIGNATURE_SIZE, *end = image.data + image.size;
    int64_t width = read_number(&next, end);
    int64_t height = read_number(&next, end);
    int64_t max_sample = read_number(&next, end);
    if (next == end)
        return FAIL(err, "the %s is truncated", format);
    if (width < 0 || height < 0 || max_sample < 0 || !isspace(*next))
        return FAIL(err, "the %s header is damaged", format);
    if (max_sample != MAX_SAMPLE)
        return FAIL(err, "a %s whose maximum value is %" PRId64 " cannot be read; save it with %d",
                    format, max_sample, MAX_SAMPLE);
    if (!bitmap_set_size(bitmap, width, height, err))
        return false;
    /* One character of white space ends the header. */
    int64_t spare_bytes = end - next - 1 - width * height * (is_grey ? 1 : 3);
    if (spare_bytes < 0)
        return FAIL(err, "the %s is truncated", format);
    if (spare_bytes && next[0] == '\r' && next[1] == '\n')
        return FAIL(err, "the %s was written as text, with CR LF; write it in binary mode", format);
    return true;
}

bool decode_netpbm(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    if (!read_header(image, bitmap, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    int width, height, channels;
    bitmap->pixels = (uint32_t *)stbi_load_from_memory(image.data, (int)image.size, &width, &height,
                                                       &channels, STBI_rgb_alpha);
    return bitmap->pixels || FAIL(err, "it cannot be read: %s", stbi_failure_reason());
}
