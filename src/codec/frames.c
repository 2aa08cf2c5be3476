/* Tells animations from still images, and reads those in WebP through libwebpdemux. */
#include "codec/frames.h"

#include "base/memory.h"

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

static const struct frame_format webp_frames = {open_webp, next_frame, free_webp};

const struct frame_format *frame_format_of(struct byte_source *source)
{
    unsigned char head[32] = {0};
    if (byte_source_read_at(source, 0, head, sizeof head) <= 0)
        return NULL;
    if (!memcmp(head, "GIF8", 4))
        return &gif_frames;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(head, sizeof head, &features) == VP8_STATUS_OK && features.has_animation)
        return &webp_frames;
    return file_is_apng(source) ? &apng_frames : NULL;
}
