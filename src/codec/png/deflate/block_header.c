/* The format is that of RFC 1951, sections 3.2.6 and 3.2.7. */
#include "codec/png/deflate/block_header.h"

#include "codec/png/deflate/huffman.h"

enum { FIXED_CODES = 1, DYNAMIC_CODES = 2 };

/* The lengths of a block's codes are themselves coded. Symbols below 16 are lengths. */
enum { REPEAT_LENGTH = 16, FEW_ZEROS = 17, MANY_ZEROS = 18, HEADER_SYMBOLS = 19 };
enum { MAX_HEADER_CODE_BITS = 7, MIN_HEADER_SYMBOLS = 4 };

struct length_runs {
    struct coded_number items[LITLEN_SYMBOLS + DISTANCE_SYMBOLS];
    size_t count;
};

/* Codes the start of a run of `count` equal lengths, and returns how many that covers. */
static unsigned code_run(unsigned length, unsigned count, bool repeats, struct coded_number *coded)
{
    if (!length && count >= 11) {
        count = count < 138 ? count : 138;
        *coded = (struct coded_number){MANY_ZEROS, count - 11, 7};
    } else if (!length && count >= 3) {
        *coded = (struct coded_number){FEW_ZEROS, count - 3, 3};
    } else if (repeats && count >= 3) {
        count = count < 6 ? count : 6;
        *coded = (struct coded_number){REPEAT_LENGTH, count - 3, 2};
    } else {
        count = 1;
        *coded = (struct coded_number){.symbol = length};
    }
    return count;
}

static void add_runs(struct length_runs *runs, const uint8_t *lengths, unsigned count)
{
    for (unsigned start = 0, end = 0; start < count; start = end) {
        while (end < count && lengths[end] == lengths[start])
            end++;
        for (unsigned i = start; i < end;)
            i += code_run(lengths[start], end - i, i > start, &runs->items[runs->count++]);
    }
}

static unsigned count_without_last_zeros(const uint8_t *lengths, unsigned count, unsigned least)
{
    while (count > least && !lengths[count - 1])
        count--;
    return count;
}

static void write_runs(struct bit_writer *out, const struct length_runs *runs)
{
    static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint32_t counts[HEADER_SYMBOLS] = {0};
    for (size_t i = 0; i < runs->count; i++)
        counts[runs->items[i].symbol]++;
    uint8_t lengths[HEADER_SYMBOLS], ordered[HEADER_SYMBOLS];
    uint16_t codes[HEADER_SYMBOLS];
    huffman_choose_lengths(counts, HEADER_SYMBOLS, MAX_HEADER_CODE_BITS, lengths);
    huffman_assign_codes(lengths, HEADER_SYMBOLS, codes);

    for (size_t i = 0; i < HEADER_SYMBOLS; i++)
        ordered[i] = lengths[order[i]];
    unsigned listed = count_without_last_zeros(ordered, HEADER_SYMBOLS, MIN_HEADER_SYMBOLS);
    put_bits(out, listed - MIN_HEADER_SYMBOLS, 4);
    for (size_t i = 0; i < listed; i++)
        put_bits(out, ordered[i], 3);
    for (size_t i = 0; i < runs->count; i++) {
        struct coded_number run = runs->items[i];
        put_bits(out, codes[run.symbol], lengths[run.symbol]);
        put_bits(out, run.extra, run.extra_count);
    }
}

static void write_lengths(struct bit_writer *out, const struct code_lengths *lengths)
{
    unsigned litlens =
        count_without_last_zeros(lengths->litlen, LITLEN_SYMBOLS, FIRST_LENGTH_SYMBOL);
    unsigned distances = count_without_last_zeros(lengths->distance, DISTANCE_SYMBOLS, 1);
    put_bits(out, litlens - FIRST_LENGTH_SYMBOL, 5);
    put_bits(out, distances - 1, 5);
    struct length_runs runs = {0};
    add_runs(&runs, lengths->litlen, litlens);
    add_runs(&runs, lengths->distance, distances);
    write_runs(out, &runs);
}

static struct code_lengths fixed_lengths(void)
{
    struct code_lengths lengths;
    memset(lengths.litlen, 8, sizeof lengths.litlen);
    memset(lengths.litlen + 144, 9, END_OF_BLOCK - 144);
    memset(lengths.litlen + END_OF_BLOCK, 7, 280 - END_OF_BLOCK);
    memset(lengths.distance, 5, sizeof lengths.distance);
    return lengths;
}

/* Counts bits from `start`: those written so far, and the codes that are to follow. */
static size_t block_bits(const unsigned char *start, struct bit_writer out,
                         const struct symbol_counts *counts, const struct code_lengths *lengths)
{
    size_t bits = 8 * (size_t)(out.next - start) + out.pending_count;
    for (size_t i = 0; i < LITLEN_SYMBOLS; i++)
        bits += (size_t)counts->litlen[i] * lengths->litlen[i];
    for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
        bits += (size_t)counts->distance[i] * lengths->distance[i];
    return bits;
}

struct code_lengths block_header_write(struct bit_writer *out, const struct symbol_counts *counts,
                                       bool last)
{
    struct code_lengths dynamic, fixed = fixed_lengths();
    huffman_choose_lengths(counts->litlen, LITLEN_SYMBOLS, MAX_LITLEN_BITS, dynamic.litlen);
    huffman_choose_lengths(counts->distance, DISTANCE_SYMBOLS, MAX_HUFFMAN_LENGTH,
                           dynamic.distance);
    put_bits(out, last, 1);
    struct bit_writer before = *out;
    put_bits(out, DYNAMIC_CODES, 2);
    write_lengths(out, &dynamic);
    if (block_bits(before.next, *out, counts, &dynamic) <
        block_bits(before.next, before, counts, &fixed))
        return dynamic;
    *out = before;
    put_bits(out, FIXED_CODES, 2);
    return fixed;
}
