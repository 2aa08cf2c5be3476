/* A GIF as a source image is its first frame. What follows that is not read. */
#include "base/memory.h"
#include "codec/decode.h"
#include "codec/gif/gif_reader.h"

bool decode_gif(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct position size;
    struct gif_reader *reader = gif_reader_new(image, &size, err);
    if (!reader)
        return false;
    *bitmap = (struct bitmap){.width = size.x, .height = size.y};
    bool sound = true;
    if (image_wants_pixels(image, bitmap)) {
        struct gif_frame_result frame;
        bitmap->pixels = allocate((size_t)(size.x * size.y), sizeof *bitmap->pixels);
        sound = gif_reader_next(reader, bitmap->pixels, &frame, err);
    }
    gif_reader_free(reader);
    return sound;
}
