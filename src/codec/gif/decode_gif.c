/* A GIF as a source image is its first frame. What follows that is not read. */
#include "base/memory.h"
#include "codec/frames.h"

bool decode_gif(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct animation_header header;
    void *reader = gif_frames.open(image, &header, err);
    if (!reader)
        return false;
    *bitmap = (struct bitmap){.width = header.size.x, .height = header.size.y};
    bool sound = true;
    if (image_wants_pixels(image, bitmap)) {
        struct image_frame frame;
        bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
        sound = gif_frames.next(reader, bitmap->pixels, &frame, err);
    }
    gif_frames.free(reader);
    return sound;
}
