/* whole_picture.h: all of a source's pixels, for formats whose libraries want them at once. */
#pragma once

#include "codec/encode.h"

struct whole_picture {
    const struct pixel_source *source;
    const struct encode_options *options;
    unsigned char *pixels; /* They are in the source's pixel format, and the caller frees them. */
    size_t stride;
};

/* Draws on the options' threads, and reports that as the first half of the progress. */
struct whole_picture whole_picture_draw(const struct pixel_source *source,
                                        const struct encode_options *options);
