/* deflate.h: compresses pieces that stand alone and join into one raw deflate stream. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Belongs to one thread. What it gives depends on the piece alone. */
struct deflater;

/* ISA-L, or libdeflate if `small`. */
struct deflater *deflater_new(bool small);
void deflater_free(struct deflater *deflater); /* accepts NULL */

/* The room that a piece of `size` bytes may need. */
size_t deflate_room(size_t size);
/* Returns the compressed size of a piece, which is not empty. `last` ends the stream. */
size_t deflate_piece(struct deflater *deflater, unsigned char *piece, size_t size, bool last,
                     unsigned char *out);
/* A quick guess at that size, good for telling which of two pieces will be smaller. */
size_t deflate_estimate(struct deflater *deflater, unsigned char *piece, size_t size,
                        unsigned char *scratch);
