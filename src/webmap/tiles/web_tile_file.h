/* web_tile_file.h: a web tile or a thumbnail as a PNG, WebP or JPEG. It has a mark that says what
 * it shows, with a checksum of the rest. So a later run can tell, without decoding, whether a file
 * is ours, untouched and up to date. */
#pragma once

#include "codec/encode.h"

/* Belongs to one thread. */
struct web_tile_encoder;

struct web_tile_encoder *web_tile_encoder_new(struct position size,
                                              const struct encode_options *options);
void web_tile_encoder_free(struct web_tile_encoder *encoder); /* accepts NULL */

/* Stands for the colours, which have the encoder's size, and how they are compressed. */
uint64_t web_tile_fingerprint(const struct web_tile_encoder *encoder, const uint32_t *colors);
/* The file, in the narrowest form that holds the colours. It lasts until the next call. Returns
 * NULL on failure. */
const struct bytes *web_tile_encode(struct web_tile_encoder *encoder, const uint32_t *colors,
                                    bool opaque, uint64_t fingerprint, struct error *err);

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
