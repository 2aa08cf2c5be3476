/* chunk.h: the chunks that a PNG is made of. Each has a length, a type, data and a checksum. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    PNG_SIGNATURE_SIZE = sizeof PNG_SIGNATURE - 1,
    PNG_CHUNK_HEAD_SIZE = 8,   /* The length and the type take this much. */
    PNG_CHUNK_FRAME_SIZE = 12, /* A chunk adds this much to its data. */
};

struct png_chunk {
    const unsigned char *type, *data;
    size_t size;
};

/* Returns false if the file has no whole chunk at `offset`. */
bool png_chunk_find(const unsigned char *file, size_t size, size_t offset, struct png_chunk *chunk);
bool png_chunk_is(struct png_chunk chunk, const char type[4]);
bool png_chunk_has_right_sum(struct png_chunk chunk);

/* Adds the length, type and checksum round data that is already in place. */
void png_chunk_frame(unsigned char *start, const char type[4], size_t size);
void png_chunk_append(struct bytes *file, const char type[4], const void *data, size_t size);
