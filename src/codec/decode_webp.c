/* Still and animated WebP, through libwebp. */
#include "base/memory.h"
#include "codec/frames.h"

#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

struct webp_reader {
    WebPAnimDecoder *decoder;
    struct rect canvas;
    int end_ms; /* The frame that was read last ends at this time. */
};

static bool fail_as_damaged(struct error *err)
{
    return FAIL(err, "the WebP data is damaged or truncated");
}

static void *open_webp(struct encoded_image file, struct animation_header *header,
                       struct error *err)
{
    int width = 0, height = 0;
    WebPGetInfo(file.data, file.size, &width, &height);
    if (!check_image_size(width, height, err))
        return NULL;
    /* By default it gives RGBA with straight alpha. */
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file.data, file.size}, NULL);
    WebPAnimInfo info;
    if (!WebPAnimDecoderGetInfo(decoder, &info) || !info.frame_count ||
        info.canvas_width != (uint32_t)width || info.canvas_height != (uint32_t)height) {
        WebPAnimDecoderDelete(decoder);
        fail_as_damaged(err);
        return NULL;
    }
    *header = (struct animation_header){{width, height}, info.loop_count};
    struct webp_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct webp_reader){decoder, rect_at(0, 0, width, height), 0};
    return reader;
}

static bool next_frame(void *context, uint32_t *canvas, struct image_frame *frame,
                       struct error *err)
{
    struct webp_reader *reader = context;
    *frame = (struct image_frame){.ended = !WebPAnimDecoderHasMoreFrames(reader->decoder)};
    if (frame->ended)
        return true;
    uint8_t *colors;
    int start = reader->end_ms;
    bool is_read = WebPAnimDecoderGetNext(reader->decoder, &colors, &reader->end_ms);
    if (!is_read || reader->end_ms < start)
        return fail_as_damaged(err);
    memcpy(canvas, colors, (size_t)rect_area(reader->canvas) * sizeof *canvas);
    frame->duration_ms = reader->end_ms - start;
    frame->changed = reader->canvas;
    return true;
}

static void free_webp(void *context)
{
    struct webp_reader *reader = context;
    WebPAnimDecoderDelete(reader->decoder);
    free(reader);
}

const struct frame_format webp_frames = {open_webp, next_frame, free_webp};

bool decode_webp(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(image.data, image.size, &features) != VP8_STATUS_OK)
        return FAIL(err, "the WebP header is damaged");
    if (features.has_animation)
        return decode_first_frame(&webp_frames, image, bitmap, err);
    if (!bitmap_set_size(bitmap, features.width, features.height, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    int stride = features.width * (int)sizeof *bitmap->pixels;
    size_t size = (size_t)stride * (size_t)features.height;
    bitmap->pixels = allocate_unset(size, 1);
    return WebPDecodeRGBAInto(image.data, image.size, (uint8_t *)bitmap->pixels, size, stride) ||
           fail_as_damaged(err);
}
