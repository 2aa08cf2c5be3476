#include "codec/png/deflate/huffman.h"

#include <string.h>

/* A leaf is a symbol's count above its number, so that leaves sort by count. */
enum { SYMBOL_BITS = 9, SYMBOL_MASK = (1 << SYMBOL_BITS) - 1, DIGIT_BITS = 6 };

static size_t list_leaves(const uint32_t *counts, size_t symbol_count, uint32_t *leaves)
{
    size_t leaf_count = 0;
    for (uint32_t symbol = 0; symbol < symbol_count; symbol++) {
        leaves[leaf_count] = counts[symbol] << SYMBOL_BITS | symbol;
        leaf_count += counts[symbol] > 0;
    }
    for (uint32_t symbol = 0; leaf_count < 2; symbol++)
        if (!counts[symbol])
            leaves[leaf_count++] = symbol;
    return leaf_count;
}

/* This is a radix sort, since qsort() would take longer than all the rest of a small block. */
static void sort_leaves(uint32_t *leaves, size_t count)
{
    enum { DIGITS = 1 << DIGIT_BITS };
    uint32_t all_bits = 0;
    for (size_t i = 0; i < count; i++)
        all_bits |= leaves[i];
    for (unsigned shift = SYMBOL_BITS; (uint64_t)all_bits >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0}, sorted[MAX_HUFFMAN_SYMBOLS];
        for (size_t i = 0; i < count; i++)
            starts[(leaves[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[starts[(leaves[i] >> shift) % DIGITS]++] = leaves[i];
        memcpy(leaves, sorted, count * sizeof *leaves);
    }
}

/* Builds Huffman's tree, and counts its leaves at each depth. Any below `limit` count as at it.
 * Inner nodes are made in order of weight, so the lightest node heads either them or the leaves. */
static void count_depths(const uint32_t *leaves, size_t leaf_count, unsigned limit,
                         unsigned *leaves_at)
{
    uint32_t weights[2 * MAX_HUFFMAN_SYMBOLS] = {0};
    uint16_t parents[2 * MAX_HUFFMAN_SYMBOLS] = {0}, depths[2 * MAX_HUFFMAN_SYMBOLS] = {0};
    for (size_t i = 0; i < leaf_count; i++)
        weights[i] = leaves[i] >> SYMBOL_BITS;

    size_t root = 2 * leaf_count - 2, next_leaf = 0, next_inner = leaf_count;
    for (size_t node = leaf_count; node <= root; node++) {
        for (int side = 0; side < 2; side++) {
            uint32_t leaf_weight = next_leaf < leaf_count ? weights[next_leaf] : UINT32_MAX;
            uint32_t inner_weight = next_inner < node ? weights[next_inner] : UINT32_MAX;
            size_t child = leaf_weight <= inner_weight ? next_leaf++ : next_inner++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    for (size_t node = root; node--;)
        depths[node] = (uint16_t)(depths[parents[node]] + 1);
    for (size_t i = 0; i < leaf_count; i++)
        leaves_at[depths[i] < limit ? depths[i] : limit]++;
}

/* Raising leaves to the limit left too few codes for them. Each step frees one, by moving the
 * deepest leaf that can go down a level, and giving it a leaf from the limit as its sibling. */
static void make_room_at_limit(unsigned *leaves_at, unsigned limit)
{
    unsigned codes_needed = 0;
    for (unsigned depth = 1; depth <= limit; depth++)
        codes_needed += leaves_at[depth] << (limit - depth);
    for (; codes_needed > 1U << limit; codes_needed--) {
        unsigned depth = limit - 1;
        while (!leaves_at[depth])
            depth--;
        leaves_at[depth]--;
        leaves_at[depth + 1] += 2;
        leaves_at[limit]--;
    }
}

void huffman_choose_lengths(const uint32_t *counts, size_t symbol_count, unsigned limit,
                            uint8_t *lengths)
{
    uint32_t leaves[MAX_HUFFMAN_SYMBOLS] = {0};
    size_t leaf_count = list_leaves(counts, symbol_count, leaves);
    sort_leaves(leaves, leaf_count);
    unsigned leaves_at[MAX_HUFFMAN_LENGTH + 1] = {0};
    count_depths(leaves, leaf_count, limit, leaves_at);
    make_room_at_limit(leaves_at, limit);

    memset(lengths, 0, symbol_count);
    const uint32_t *rarest = leaves;
    for (unsigned length = limit; length; length--)
        for (unsigned i = 0; i < leaves_at[length]; i++)
            lengths[*rarest++ & SYMBOL_MASK] = (uint8_t)length;
}

static uint16_t reverse_bits(unsigned code, unsigned length)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | code >> 8;
    return (uint16_t)(code >> (16 - length));
}

void huffman_assign_codes(const uint8_t *lengths, size_t symbol_count, uint16_t *codes)
{
    unsigned with_length[MAX_HUFFMAN_LENGTH + 1] = {0}, next_code[MAX_HUFFMAN_LENGTH + 1] = {0};
    for (size_t symbol = 0; symbol < symbol_count; symbol++)
        with_length[lengths[symbol]]++;
    for (unsigned length = 1; length < MAX_HUFFMAN_LENGTH; length++)
        next_code[length + 1] = (next_code[length] + with_length[length]) << 1;
    for (size_t symbol = 0; symbol < symbol_count; symbol++) {
        unsigned length = lengths[symbol];
        codes[symbol] = length ? reverse_bits(next_code[length]++, length) : 0;
    }
}
