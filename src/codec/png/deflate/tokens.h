/* tokens.h: the literals and matches of one deflate block.
 * The kinds alternate at random, so a loop that asked each token for its kind would spend its time
 * on mispredicted branches. Each kind has a list of its own instead, and each token knows its
 * place in the block. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    MIN_MATCH_LENGTH = 3,
    MAX_MATCH_LENGTH = 258,
    WINDOW_SIZE = 32768, /* No distance is longer. */
    MAX_TOKENS = 30000,  /* With a power of two, the lists would compete for cache lines. */
};

struct tokens {
    /* Literals come in words of 3 or 4 bytes: one pixel, or four indexes into a palette. */
    size_t word_size;
    size_t byte_count, word_count, match_count;
    uint8_t bytes[MAX_TOKENS];
    uint32_t words[MAX_TOKENS]; /* The first byte is lowest, and any past the size is ignored. */
    uint16_t lengths[MAX_TOKENS], distances[MAX_TOKENS];
    uint16_t byte_places[MAX_TOKENS], word_places[MAX_TOKENS], match_places[MAX_TOKENS];
};

static inline size_t tokens_count(const struct tokens *tokens)
{
    return tokens->byte_count + tokens->word_count + tokens->match_count;
}

static inline void tokens_clear(struct tokens *tokens)
{
    tokens->byte_count = tokens->word_count = tokens->match_count = 0;
}

static inline void tokens_add_byte(struct tokens *tokens, uint8_t byte)
{
    tokens->byte_places[tokens->byte_count] = (uint16_t)tokens_count(tokens);
    tokens->bytes[tokens->byte_count++] = byte;
}

static inline void tokens_add_match(struct tokens *tokens, size_t length, size_t distance)
{
    tokens->match_places[tokens->match_count] = (uint16_t)tokens_count(tokens);
    tokens->lengths[tokens->match_count] = (uint16_t)length;
    tokens->distances[tokens->match_count++] = (uint16_t)distance;
}

/* A long match's first token takes so much of it as to leave nothing, or enough for another. */
static inline size_t first_token_length(size_t length)
{
    if (length >= MAX_MATCH_LENGTH + MIN_MATCH_LENGTH)
        return MAX_MATCH_LENGTH;
    return length > MAX_MATCH_LENGTH ? length - MIN_MATCH_LENGTH : length;
}
