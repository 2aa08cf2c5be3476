/* gif_reader.h: reads the frames of a GIF, one after another, through giflib. A reader belongs to
 * one thread at a time. After a failure, only gif_reader_free() is valid. */
#pragma once

#include "codec/decode.h"
#include "geometry/geometry.h"

#include <stddef.h>

struct gif_reader;

struct gif_frame_result {
    bool ended; /* there was no further frame, and the canvas is unchanged */
    int64_t delay_ms;
    struct rect changed; /* holds all that differs from the frame before */
};

/* Borrows the file, and gives the size of the canvas, which is within the limit on a source image.
 * NULL on failure. */
struct gif_reader *gif_reader_new(struct encoded_image file, struct position *canvas_size,
                                  struct error *err);
void gif_reader_free(struct gif_reader *reader); /* accepts NULL */

/* Turns `canvas` into the next frame. It holds colours, starts zeroed, and must be kept between
 * calls. A file may end without its trailer, but has at least one frame. */
bool gif_reader_next(struct gif_reader *reader, uint32_t *canvas, struct gif_frame_result *result,
                     struct error *err);
/* How often the animation repeats, as the file states it: 0 is for ever. -1 if it does not say. */
int gif_reader_loop_count(const struct gif_reader *reader);
