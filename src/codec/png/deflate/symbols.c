#include "codec/png/deflate/symbols.h"

#include "platform/simd.h"

#include <string.h>

enum {
    /* Where tokens of a kind are many, a sample of them gives as good a code. */
    MIN_TOKENS_TO_SAMPLE = 6000,
    SAMPLING_STEP = 7,
    FRACTION_BITS = 8,
};
_Static_assert(COST_OF_BIT == 1 << FRACTION_BITS, "Costs are differences of logarithms.");

ALWAYS_INLINE uint32_t sampling_step(size_t token_count)
{
    return token_count < MIN_TOKENS_TO_SAMPLE ? 1 : SAMPLING_STEP;
}

/* Makes a sample's counts stand for all. A symbol that it missed needs a code all the same. */
ALWAYS_INLINE void scale_counts(uint32_t *counts, size_t symbol_count, uint32_t step)
{
    for (size_t i = 0; i < symbol_count; i++)
        counts[i] = step * counts[i] + (step > 1);
}

ALWAYS_INLINE void count_literals(const struct tokens *tokens, struct symbol_counts *counts)
{
    /* Channels are counted apart, so that one increment seldom waits for another. */
    uint32_t channels[4][256] = {0};
    uint32_t step = sampling_step(tokens->word_count);
    for (size_t i = 0; i < tokens->word_count; i += step) {
        uint32_t word = tokens->words[i];
        for (size_t channel = 0; channel < 4; channel++)
            channels[channel][word >> 8 * channel & 0xff]++;
    }
    for (size_t channel = 0; channel < tokens->word_size; channel++)
        for (size_t byte = 0; byte < 256; byte++)
            counts->litlen[byte] += channels[channel][byte];
    scale_counts(counts->litlen, 256, step);
    for (size_t i = 0; i < tokens->byte_count; i++)
        counts->litlen[tokens->bytes[i]]++;
}

ALWAYS_INLINE void count_matches(const struct tokens *tokens, struct symbol_counts *counts)
{
    uint32_t step = sampling_step(tokens->match_count);
    for (size_t i = 0; i < tokens->match_count; i += step) {
        counts->litlen[code_length(tokens->lengths[i]).symbol]++;
        counts->distance[code_distance(tokens->distances[i]).symbol]++;
    }
    scale_counts(counts->litlen + FIRST_LENGTH_SYMBOL,
                 LONGEST_MATCH_SYMBOL + 1 - FIRST_LENGTH_SYMBOL, step);
    scale_counts(counts->distance, DISTANCE_SYMBOLS, step);
}

static TARGET_AVX2 void count_tokens_avx2(const struct tokens *tokens, struct symbol_counts *counts)
{
    count_literals(tokens, counts);
    count_matches(tokens, counts);
}

void count_symbols(const struct tokens *tokens, struct symbol_counts *counts)
{
    *counts = (struct symbol_counts){.litlen[END_OF_BLOCK] = 1};
    if (use_avx2()) {
        count_tokens_avx2(tokens, counts);
    } else {
        count_literals(tokens, counts);
        count_matches(tokens, counts);
    }
}

/* A float's bits are its logarithm in fixed point, joined by straight lines between powers of two.
 * They include a constant, so only the difference of two results has a meaning. */
static uint32_t rough_log2(uint32_t number)
{
    float real = (float)(int32_t)number;
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits >> (23 - FRACTION_BITS);
}

static uint32_t total_of(const uint32_t *counts, size_t symbol_count)
{
    uint32_t total = 0;
    for (size_t i = 0; i < symbol_count; i++)
        total += counts[i];
    return total;
}

static unsigned distance_extra_count(size_t symbol)
{
    return symbol < 2 ? 0 : (unsigned)symbol / 2 - 1;
}

static size_t entropy_bits(const uint32_t *counts, size_t symbol_count)
{
    uint32_t total = total_of(counts, symbol_count);
    uint32_t sum = 0;
    for (size_t i = 0; i < symbol_count; i++)
        sum += counts[i] * (rough_log2(total) - rough_log2(counts[i]));
    return sum >> FRACTION_BITS;
}

size_t estimate_bits(const struct symbol_counts *counts)
{
    size_t bits = entropy_bits(counts->litlen, LITLEN_SYMBOLS) +
                  entropy_bits(counts->distance, DISTANCE_SYMBOLS);
    for (size_t i = 4; i < LONGEST_MATCH_SYMBOL - FIRST_LENGTH_SYMBOL; i++)
        bits += counts->litlen[FIRST_LENGTH_SYMBOL + i] * (i / 4 - 1);
    for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
        bits += (size_t)counts->distance[i] * distance_extra_count(i);
    return bits;
}

/* Each symbol is taken to have occurred half a time more than it did. No code is below one bit. */
static void estimate_code_costs(const uint32_t *counts, size_t symbol_count, uint32_t *costs)
{
    uint32_t all = rough_log2(2 * total_of(counts, symbol_count) + (uint32_t)symbol_count);
    for (size_t i = 0; i < symbol_count; i++) {
        uint32_t cost = all - rough_log2(2 * counts[i] + 1);
        costs[i] = cost < COST_OF_BIT ? COST_OF_BIT : cost;
    }
}

void estimate_costs(const struct symbol_counts *counts, struct token_costs *costs)
{
    uint32_t litlen[LITLEN_SYMBOLS];
    estimate_code_costs(counts->litlen, LITLEN_SYMBOLS, litlen);
    memcpy(costs->literal, litlen, sizeof costs->literal);
    for (unsigned length = MIN_MATCH_LENGTH; length <= MAX_MATCH_LENGTH; length++) {
        struct coded_number coded = code_length(length);
        costs->length[length] = litlen[coded.symbol] + coded.extra_count * COST_OF_BIT;
    }
    estimate_code_costs(counts->distance, DISTANCE_SYMBOLS, costs->distance);
    for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
        costs->distance[i] += distance_extra_count(i) * COST_OF_BIT;
}
