/* symbols.h: deflate's symbols (RFC 1951, section 3.2.5), and how often tokens use them. */
#pragma once

#include "codec/png/deflate/tokens.h"

enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH_SYMBOL = 257,
    LONGEST_MATCH_SYMBOL = 285,
    LITLEN_SYMBOLS = 288, /* They are literals, the end and lengths. The last two never occur. */
    DISTANCE_SYMBOLS = 30,
};

/* A number is written as its symbol's code, and then some extra bits. */
struct coded_number {
    unsigned symbol, extra, extra_count;
};

/* Both alphabets are floating point: a symbol holds the exponent and the `precision` bits after
 * the leading one. */
static inline struct coded_number code_number(unsigned number, unsigned precision)
{
    unsigned exponent = 31 ^ (unsigned)__builtin_clz(number | 1U << precision);
    unsigned extra_count = exponent - precision;
    return (struct coded_number){(extra_count << precision) + (number >> extra_count),
                                 number & ((1U << extra_count) - 1), extra_count};
}

static inline struct coded_number code_length(unsigned length)
{
    if (length == MAX_MATCH_LENGTH)
        return (struct coded_number){.symbol = LONGEST_MATCH_SYMBOL};
    struct coded_number coded = code_number(length - MIN_MATCH_LENGTH, 2);
    coded.symbol += FIRST_LENGTH_SYMBOL;
    return coded;
}

static inline struct coded_number code_distance(unsigned distance)
{
    return code_number(distance - 1, 1);
}

struct symbol_counts {
    uint32_t litlen[LITLEN_SYMBOLS], distance[DISTANCE_SYMBOLS];
};

/* Counts the symbols of the block that the tokens would make, with its end. The counts may be
 * estimates, but are not 0 for any symbol that occurs. */
void count_symbols(const struct tokens *tokens, struct symbol_counts *counts);
/* Returns about how many bits the symbols take, with their extra bits. */
size_t estimate_bits(const struct symbol_counts *counts);

enum { COST_OF_BIT = 256 };

/* Each token is expected to take so much, with its extra bits. Distances go by their symbols. */
struct token_costs {
    uint32_t literal[END_OF_BLOCK], length[MAX_MATCH_LENGTH + 1], distance[DISTANCE_SYMBOLS];
};

/* Expects tokens like those that were counted, and yet gives every token a finite cost. */
void estimate_costs(const struct symbol_counts *counts, struct token_costs *costs);
