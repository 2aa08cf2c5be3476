#include "codec/frames.h"

#include "base/memory.h"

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

bool decode_first_frame(const struct frame_format *format, struct encoded_image image,
                        struct bitmap *bitmap, struct error *err)
{
    struct animation_header header;
    void *reader = format->open(image, &header, err);
    if (!reader)
        return false;
    *bitmap = (struct bitmap){.width = header.size.x, .height = header.size.y};
    bool sound = true;
    if (image_wants_pixels(image, bitmap)) {
        struct image_frame frame;
        bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
        sound = format->next(reader, bitmap->pixels, &frame, err);
    }
    format->free(reader);
    return sound;
}
