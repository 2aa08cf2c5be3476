/* frames.h: reads an APNG, an animated GIF or an animated WebP as the pictures that it shows, one
 * after another. A reader belongs to one thread. After a failure, only freeing it is valid. */
#pragma once

#include "codec/decode.h"
#include "files/byte_source.h"
#include "geometry/geometry.h"

struct animation_header {
    struct position size; /* It is within the limit on a source image. */
    int64_t plays;        /* It runs this often, or for ever if 0, and rests on its last frame. */
};

struct image_frame {
    bool ended;          /* There was no further frame, and the canvas is unchanged. */
    double duration_ms;  /* It is as the file states it, and may be 0. */
    struct rect changed; /* It holds all that differs from the frame before. */
};

struct frame_format {
    /* Borrows the file's bytes. Returns NULL on failure. */
    void *(*open)(struct encoded_image file, struct animation_header *header, struct error *err);
    /* Turns `canvas` into the next frame, of which there is at least one. It holds colours, starts
     * zeroed, and must be kept between calls. */
    bool (*next)(void *reader, uint32_t *canvas, struct image_frame *frame, struct error *err);
    void (*free)(void *reader);
};

/* Returns NULL unless the header allows for several frames, as that of any GIF does.
 * It reads little of the file. */
const struct frame_format *frame_format_of(struct byte_source *source);
/* An animation that serves as a source image is its first frame. What follows is not read. */
bool decode_first_frame(const struct frame_format *format, struct encoded_image image,
                        struct bitmap *bitmap, struct error *err);

extern const struct frame_format apng_frames, gif_frames, webp_frames;
/* Whether the file is a PNG with an animation control chunk. */
bool file_is_apng(struct byte_source *source);
