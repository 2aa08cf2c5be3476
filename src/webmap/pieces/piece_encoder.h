/* piece_encoder.h: a piece or a thumbnail as a PNG, WebP or JPEG. Its seal holds a hash of what it
 * shows, so a later run can tell that a file is up to date without decoding or encoding it. */
#pragma once

#include "base/digest.h"
#include "codec/encode.h"
#include "codec/palette/color_map.h"
#include "codec/palette/coverage.h"

/* What a file is to show. It has its encoder's size. */
struct piece_image {
    const uint32_t *colors;
    enum coverage coverage;
    /* These two are NULL unless a PNG is to have exactly this palette and these indexes. */
    const struct color_map *palette;
    const unsigned char *indexes;
};

/* Belongs to one thread. */
struct piece_encoder;

struct piece_encoder *piece_encoder_new(struct position size, const struct encode_options *options);
void piece_encoder_free(struct piece_encoder *encoder); /* accepts NULL */

/* Stands for the image and for how it is compressed. */
struct digest piece_hash(const struct piece_encoder *encoder, const struct piece_image *image);
/* Returns the file, or NULL on failure. It lasts until the next call. Unless the image has a
 * palette, it is in the narrowest form that holds the colours. */
const struct bytes *piece_encode(struct piece_encoder *encoder, const struct piece_image *image,
                                 struct digest hash, struct error *err);
/* Whether the file is exactly what piece_encode() gave for an image with that hash. */
bool piece_file_is_current(const char *path, struct digest hash);
