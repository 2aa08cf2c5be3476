/* matcher.h: turns rows of pixels into literals and matches. */
#pragma once

#include "codec/png/deflate/band.h"
#include "codec/png/deflate/tokens.h"

enum {
    MAX_STRETCH_WORDS = 2048,
    /* Each word may need a token, and the last few may need one for each byte. */
    MAX_STRETCH_TOKENS = MAX_STRETCH_WORDS + 16,
    MATCHER_HASH_BITS = 12,
};

struct matcher {
    const unsigned char *bytes;
    bool is_filtered, has_avx2;
    /* These hash one word, a few and a segment. An entry has the low bits of the position where its
     * hash was last seen. */
    uint16_t singles[1 << MATCHER_HASH_BITS], groups[1 << MATCHER_HASH_BITS];
    uint16_t segments[1 << MATCHER_HASH_BITS];
};

/* Borrows the band's bytes, and forgets all others. */
void matcher_start(struct matcher *matcher, const struct band *band);
/* Adds the tokens for a stretch of one row's pixels, of at most MAX_STRETCH_WORDS. `start` and
 * `end` count from band_start(). */
void matcher_add_tokens(struct matcher *matcher, size_t start, size_t end, struct tokens *tokens);
