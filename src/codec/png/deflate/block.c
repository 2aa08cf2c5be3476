/* The format is that of RFC 1951, sections 3.2.6 and 3.2.7. Each list of tokens is coded in a loop
 * of its own, which leaves each token's bits at its place. A last loop then packs them in order. */
#include "codec/png/deflate/block.h"

#include "codec/png/deflate/huffman.h"
#include "codec/png/deflate/symbols.h"
#include "platform/simd.h"

/* This is one less than deflate allows, so that a word's four literals can be written at once. */
enum { MAX_LITLEN_BITS = MAX_BITS_AT_ONCE / 4 };

struct code_lengths {
    uint8_t litlen[LITLEN_SYMBOLS], distance[DISTANCE_SYMBOLS];
};

/* A header needs room for so many, even if it then takes them back. */
enum { MAX_BLOCK_HEADER_BITS = 2400 };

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

/* Returns codes made for the counts, or deflate's fixed ones where those give as short a block. */
static struct code_lengths write_header(struct bit_writer *out, const struct symbol_counts *counts,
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

/* A coded token is its bits, above a byte that holds their number. */
enum { COUNT_BITS = 8 };

struct code {
    uint64_t bits;
    unsigned count;
};

struct code_book {
    uint16_t litlen_bits[LITLEN_SYMBOLS], distance_bits[DISTANCE_SYMBOLS];
    struct code_lengths counts;
    struct code lengths[MAX_MATCH_LENGTH + 1]; /* They include their extra bits. */
};

ALWAYS_INLINE struct code join(struct code first, struct code second)
{
    return (struct code){first.bits | second.bits << first.count, first.count + second.count};
}

ALWAYS_INLINE uint64_t pack(struct code code)
{
    return code.bits << COUNT_BITS | code.count;
}

ALWAYS_INLINE struct code litlen_code(const struct code_book *book, size_t symbol)
{
    return (struct code){book->litlen_bits[symbol], book->counts.litlen[symbol]};
}

ALWAYS_INLINE struct code distance_code(const struct code_book *book, unsigned distance)
{
    struct coded_number coded = code_distance(distance);
    struct code code = {book->distance_bits[coded.symbol], book->counts.distance[coded.symbol]};
    return join(code, (struct code){coded.extra, coded.extra_count});
}

ALWAYS_INLINE void fill_code_book(struct code_book *book)
{
    huffman_assign_codes(book->counts.litlen, LITLEN_SYMBOLS, book->litlen_bits);
    huffman_assign_codes(book->counts.distance, DISTANCE_SYMBOLS, book->distance_bits);
    for (unsigned length = MIN_MATCH_LENGTH; length <= MAX_MATCH_LENGTH; length++) {
        struct coded_number coded = code_length(length);
        book->lengths[length] =
            join(litlen_code(book, coded.symbol), (struct code){coded.extra, coded.extra_count});
    }
}

ALWAYS_INLINE void code_words(const struct code_book *book, const struct tokens *tokens,
                              size_t word_size, uint64_t *restrict coded)
{
    for (size_t i = 0; i < tokens->word_count; i++) {
        const uint8_t *bytes = (const uint8_t *)&tokens->words[i];
        struct code code = {0};
        for (size_t k = word_size; k--;)
            code = join(litlen_code(book, bytes[k]), code);
        coded[tokens->word_places[i]] = pack(code);
    }
}

ALWAYS_INLINE void write_tokens(struct bit_writer *out, struct code_book *book,
                                const struct tokens *tokens, uint64_t *restrict coded)
{
    fill_code_book(book);
    for (size_t i = 0; i < tokens->byte_count; i++)
        coded[tokens->byte_places[i]] = pack(litlen_code(book, tokens->bytes[i]));
    if (tokens->word_size == 3)
        code_words(book, tokens, 3, coded);
    else
        code_words(book, tokens, 4, coded);
    for (size_t i = 0; i < tokens->match_count; i++)
        coded[tokens->match_places[i]] = pack(
            join(book->lengths[tokens->lengths[i]], distance_code(book, tokens->distances[i])));

    struct bit_writer writer = *out; /* A copy can stay in registers. */
    for (size_t i = 0, count = tokens_count(tokens); i < count; i++)
        put_bits(&writer, coded[i] >> COUNT_BITS, (uint8_t)coded[i]);
    *out = writer;
}

static TARGET_AVX2 void write_tokens_avx2(struct bit_writer *out, struct code_book *book,
                                          const struct tokens *tokens, uint64_t *coded)
{
    write_tokens(out, book, tokens, coded);
}

void block_write(struct bit_writer *out, const struct tokens *tokens, bool last, uint64_t *scratch)
{
    /* A token is put at once, and so is the end. */
    reserve_bits(out, MAX_BLOCK_HEADER_BITS + (tokens_count(tokens) + 1) * MAX_BITS_AT_ONCE);
    struct symbol_counts counts;
    count_symbols(tokens, &counts);
    struct code_book book;
    book.counts = write_header(out, &counts, last);
    if (use_avx2())
        write_tokens_avx2(out, &book, tokens, scratch);
    else
        write_tokens(out, &book, tokens, scratch);
    struct code end = litlen_code(&book, END_OF_BLOCK);
    put_bits(out, end.bits, end.count);
}

void block_end_band(struct bit_writer *out, bool last)
{
    enum { STORED_HEAD_BITS = 3, STORED_LENGTH_BITS = 32 };
    reserve_bits(out, STORED_HEAD_BITS + 8 + STORED_LENGTH_BITS);
    if (!last)
        put_bits(out, 0, STORED_HEAD_BITS);
    pad_to_byte(out);
    /* The length is followed by its complement. */
    if (!last)
        put_bits(out, 0xffff0000, STORED_LENGTH_BITS);
    settle_bits(out);
}
