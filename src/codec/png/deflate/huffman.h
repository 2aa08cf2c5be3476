/* huffman.h: prefix codes of limited length, in deflate's canonical form. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_HUFFMAN_SYMBOLS = 288, MAX_HUFFMAN_LENGTH = 15 };

/* Gives each symbol that occurs a length of at most `limit` bits, and the others 0. The code is
 * complete, as inflaters demand, so it has two symbols even if fewer occur. Counts are below 2^23,
 * and 2^limit is at least `symbol_count`. */
void huffman_choose_lengths(const uint32_t *counts, size_t symbol_count, unsigned limit,
                            uint8_t *lengths);
/* Gives the codes that those lengths stand for, with the first bit lowest. */
void huffman_assign_codes(const uint8_t *lengths, size_t symbol_count, uint16_t *codes);
