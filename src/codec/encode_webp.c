/* Writes WebP, through libwebp. */
#include "base/memory.h"
#include "codec/encode.h"
#include "codec/mark.h"

#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/encode.h>

static int collect_for_webp(const uint8_t *data, size_t size, const WebPPicture *webp)
{
    bytes_append(webp->custom_ptr, data, size);
    return true;
}

static bool compress_webp(const struct whole_picture *picture, struct bytes *out, struct error *err)
{
    enum { FAST_EFFORT = 0, SMALL_EFFORT = 6 };
    const struct encode_options *options = picture->options;
    WebPConfig config;
    WebPPicture webp;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&webp))
        return FAIL(err, "the installed libwebp does not match this build");
    if (options->quality)
        config.quality = (float)options->quality;
    else
        WebPConfigLosslessPreset(&config, options->small ? SMALL_EFFORT : FAST_EFFORT);
    webp.use_argb = config.lossless;
    webp.width = (int)picture->source->width;
    webp.height = (int)picture->source->height;
    webp.writer = collect_for_webp;
    webp.custom_ptr = out;
    bool encoded = picture->source->pixel_format == PIXELS_RGB
                       ? WebPPictureImportRGB(&webp, picture->pixels, (int)picture->stride)
                       : WebPPictureImportRGBA(&webp, picture->pixels, (int)picture->stride);
    if (encoded)
        encoded = WebPEncode(&config, &webp);
    if (!encoded)
        error_set(err, "libwebp cannot encode the picture (its error %d); write a PNG instead",
                  (int)webp.error_code);
    WebPPictureFree(&webp);
    return encoded;
}

/* Only WebP's extended form, which starts with VP8X, may hold more than pixels. So this writes
 * that start and the mark, and then the chunks of pixels from libwebp's `plain` file. */
static bool write_marked_webp(const struct bytes *plain, struct image_mark mark,
                              struct byte_sink *sink, struct error *err)
{
    enum { RIFF_HEADER_SIZE = 12, CHUNK_HEAD_SIZE = 8, VP8X_SIZE = 10, ALPHA_FLAG = 0x10 };
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(plain->items, plain->count, &features) != VP8_STATUS_OK)
        return FAIL(err, "libwebp cannot read what it has encoded; write a PNG instead");
    size_t start = RIFF_HEADER_SIZE;
    if (!memcmp(plain->items + start, "VP8X", 4))
        start += CHUNK_HEAD_SIZE + VP8X_SIZE;
    size_t pixels_size = plain->count - start;
    size_t padded_length = mark.length + mark.length % 2;
    size_t head_size = RIFF_HEADER_SIZE + 2 * CHUNK_HEAD_SIZE + VP8X_SIZE + padded_length;

    uint32_t riff_size = (uint32_t)(head_size + pixels_size - CHUNK_HEAD_SIZE);
    uint32_t vp8x_start[] = {VP8X_SIZE, features.has_alpha ? ALPHA_FLAG : 0};
    uint64_t sides = (uint64_t)(features.width - 1) | (uint64_t)(features.height - 1) << 24;
    sink_text(sink, "RIFF");
    sink_append(sink, &riff_size, sizeof riff_size);
    sink_text(sink, "WEBPVP8X");
    sink_append(sink, vp8x_start, sizeof vp8x_start);
    sink_append(sink, &sides, VP8X_SIZE - sizeof(uint32_t));
    sink_text(sink, WEBP_MARK_CHUNK);
    sink_append(sink, &mark.length, sizeof(uint32_t));
    sink_append(sink, mark.text, padded_length);
    return sink_write(sink, plain->items + start, pixels_size, err);
}

bool encode_webp(const struct pixel_source *source, const struct encode_options *options,
                 struct byte_sink *sink, struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct bytes plain = {0};
    bool written = compress_webp(&picture, &plain, err);
    free(picture.pixels);
    if (written)
        written = write_marked_webp(&plain, image_mark_make(options->fingerprint), sink, err);
    free(plain.items);
    return written;
}
