#include "codec/frames.h"

#include <string.h>
#include <unistd.h>
#include <webp/decode.h>

const struct frame_format *frame_format_of(int descriptor)
{
    unsigned char head[32] = {0};
    if (pread(descriptor, head, sizeof head, 0) <= 0)
        return NULL;
    if (!memcmp(head, "GIF8", 4))
        return &gif_frames;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(head, sizeof head, &features) == VP8_STATUS_OK && features.has_animation)
        return &webp_frames;
    return file_is_apng(descriptor) ? &apng_frames : NULL;
}
