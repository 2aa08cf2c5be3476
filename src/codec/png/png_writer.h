/* png_writer.h: the parts of a PNG or APNG, in the order of the file. A writer belongs to one
 * thread, and keeps its buffers from one image to the next. */
#pragma once

#include "base/memory.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "codec/png/chunk.h"

struct png_writer;

struct png_frame {
    struct position corner; /* Its source starts here on the canvas. */
    int64_t duration;       /* It is in ms, and png_writer_holds_duration(). */
    bool blends;            /* Its transparent pixels leave the canvas as it is. */
};

/* Borrows all three. */
struct png_writer *png_writer_new(const struct encode_options *options, struct byte_sink *sink,
                                  struct error *err);
void png_writer_free(struct png_writer *writer); /* accepts NULL */

/* Starts an image, which is a looping animation unless `frame_count` is 0. */
void png_writer_put_header(struct png_writer *writer, const struct pixel_source *source,
                           size_t frame_count);
/* Writes a still image's pixels. */
bool png_writer_put_pixels(struct png_writer *writer, const struct pixel_source *source);
/* All frames have the header's pixel format, and the first has its size. */
bool png_writer_put_frame(struct png_writer *writer, const struct pixel_source *source,
                          struct png_frame frame);
bool png_writer_put_end(struct png_writer *writer);

/* Returns whether one frame can last exactly so many ms. */
bool png_writer_holds_duration(int64_t duration);

/* Makes a PNG of a small bitmap with straight alpha, for code that can take an image only as a
 * file. `file` starts empty, and the caller frees it whatever the result. */
bool png_write_in_memory(const struct bitmap *bitmap, struct bytes *file, struct error *err);
