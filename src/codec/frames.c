#include "codec/frames.h"

#include <string.h>
#include <webp/decode.h>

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
