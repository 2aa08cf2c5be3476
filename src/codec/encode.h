/* encode.h: writes a picture as an image file, asking for its pixels band by band. */
#pragma once

#include "codec/format.h"
#include "codec/palette/color_map.h"
#include "files/byte_sink.h"
#include "geometry/geometry.h"

struct pixel_source {
    int64_t width, height;
    enum pixel_format pixel_format;
    uint32_t palette[PALETTE_CAPACITY]; /* colours; best with the opaque ones last */
    size_t palette_size;
    bool packs_frames; /* An APNG takes the fewest bits an index, as a still PNG always does. */
    /* The palette is in no order, so a PNG's filters would find no gradients in the indexes. */
    bool has_unordered_palette;
    int64_t best_band_rows; /* 0 leaves the choice to the writer */
    void *context;
    /* Fills `area`, in rows `stride` bytes apart. Called by several workers at once. */
    void (*fill)(void *context, int worker, struct rect area, unsigned char *out, size_t stride);
};

/* All of a source's pixels, for the writers whose libraries want them at once. */
struct whole_picture {
    const struct pixel_source *source;
    const struct encode_options *options;
    unsigned char *pixels; /* They are in the source's pixel format, and the caller frees them. */
    size_t stride;
};

/* Draws on the options' threads, and reports that as the first half of the progress. */
struct whole_picture whole_picture_draw(const struct pixel_source *source,
                                        const struct encode_options *options);
