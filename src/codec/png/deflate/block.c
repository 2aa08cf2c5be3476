/* Each list of tokens is coded in a loop of its own, which leaves each token's bits at its place.
 * A last loop then packs them in order. */
#include "codec/png/deflate/block.h"

#include "codec/png/deflate/block_header.h"
#include "codec/png/deflate/huffman.h"
#include "platform/simd.h"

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
    book.counts = block_header_write(out, &counts, last);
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
