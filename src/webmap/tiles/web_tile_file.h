/* web_tile_file.h: a web tile or a thumbnail as a PNG, WebP or JPEG. It has a mark that says what
 * it shows, with a checksum of the rest. So a later run can tell, without decoding, whether a file
 * is ours, untouched and up to date. */
#pragma once

#include "codec/encode.h"
#include "codec/palette/color_map.h"
#include "codec/palette/coverage.h"

/* What a file is to show. It has its encoder's size. */
struct web_tile_image {
    const uint32_t *colors;
    enum coverage coverage;
    /* These two are NULL unless a PNG is to have exactly this palette and these indexes. */
    const struct color_map *palette;
    const unsigned char *indexes;
};

/* Belongs to one thread. */
struct web_tile_encoder;

struct web_tile_encoder *web_tile_encoder_new(struct position size,
                                              const struct encode_options *options);
void web_tile_encoder_free(struct web_tile_encoder *encoder); /* accepts NULL */

/* Stands for the image and for how it is compressed. */
uint64_t web_tile_fingerprint(const struct web_tile_encoder *encoder,
                              const struct web_tile_image *image);
/* Returns the file, or NULL on failure. It lasts until the next call. Unless the image has a
 * palette, it is in the narrowest form that holds the colours. */
const struct bytes *web_tile_encode(struct web_tile_encoder *encoder,
                                    const struct web_tile_image *image, uint64_t fingerprint,
                                    struct error *err);

/* Pages list this part of a fingerprint. */
static inline uint32_t web_tile_hash(uint64_t fingerprint)
{
    return (uint32_t)fingerprint;
}

/* Whether the file is one of our web tiles, exactly as it was written. */
bool web_tile_file_is_intact(const char *path);
/* Whether it also has that fingerprint. */
bool web_tile_file_is_current(const char *path, uint64_t fingerprint);
/* Whether the file has the pixels of a lossless web tile with that hash, however an optimiser has
 * stored them since. */
bool web_tile_file_shows(const char *path, enum image_format format, uint32_t hash);
/* Whether the file starts as one of our web tiles of that side does, but cannot be decoded. */
bool web_tile_file_is_damaged(const char *path, int64_t side);
