/* block_header.h: chooses the Huffman codes of a deflate block, and writes its header. */
#pragma once

#include "codec/png/deflate/bit_writer.h"
#include "codec/png/deflate/symbols.h"

#include <stdbool.h>

/* This is one less than deflate allows, so that a word's four literals can be written at once. */
enum { MAX_LITLEN_BITS = MAX_BITS_AT_ONCE / 4 };

struct code_lengths {
    uint8_t litlen[LITLEN_SYMBOLS], distance[DISTANCE_SYMBOLS];
};

/* It needs room for so many, even if it then takes them back. */
enum { MAX_BLOCK_HEADER_BITS = 2400 };

/* Returns codes made for the counts, or deflate's fixed ones where those give as short a block. */
struct code_lengths block_header_write(struct bit_writer *out, const struct symbol_counts *counts,
                                       bool last);
