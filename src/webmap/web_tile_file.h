/* web_tile_file.h: a web tile as a PNG. Its last chunk is a mark that says what it shows, with a
 * checksum of the rest. So a later run can tell, without decoding, whether a file is ours,
 * untouched and up to date. */
#pragma once

#include "codec/encode.h"

/* Belongs to one thread. */
struct web_tile_encoder;

struct web_tile_encoder *web_tile_encoder_new(int64_t side, bool small);
void web_tile_encoder_free(struct web_tile_encoder *encoder); /* accepts NULL */

/* Stands for the colours, which are a square of the encoder's side, and how they are compressed. */
uint64_t web_tile_fingerprint(const struct web_tile_encoder *encoder, const uint32_t *colors);
/* The file, in the narrowest format that holds the colours. It lasts until the next call. */
const struct bytes *web_tile_encode(struct web_tile_encoder *encoder, const uint32_t *colors,
                                    bool opaque, uint64_t fingerprint);

/* False unless the file is one of our web tiles, exactly as it was written. */
bool web_tile_file_read_mark(const char *path, uint64_t *fingerprint);
/* Whether the file may be a web tile of that side which an optimiser has re-encoded, or which is
 * damaged: it starts as such a PNG does. */
bool web_tile_file_has_side(const char *path, int64_t side);
