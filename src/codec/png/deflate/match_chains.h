/* match_chains.h: finds, at a pixel of a band, the nearest match of each length. */
#pragma once

#include "codec/png/deflate/band.h"
#include "codec/png/deflate/tokens.h"

enum {
    CHAIN_KINDS = 3,
    CHAIN_HASH_BITS = 14,
    CHAIN_RING_SIZE = 2 * WINDOW_SIZE,
    /* A search may start at most so many bytes before the end of what has been linked. */
    MAX_LINKED_AHEAD = CHAIN_RING_SIZE - WINDOW_SIZE - 2 * MAX_MATCH_LENGTH,
    MAX_FOUND_MATCHES = 16,
};

/* A token is a match, or one literal byte if the distance is 0. */
struct token {
    uint16_t distance, length;
};

struct match_chains {
    struct band band;
    size_t linked; /* The pixels before this position have their links. */
    /* Each kind of chain hashes another number of bytes. A head is the last pixel with that hash,
     * and a pixel's link is the distance to the one before it. */
    uint32_t heads[CHAIN_KINDS][1 << CHAIN_HASH_BITS];
    uint16_t links[CHAIN_KINDS][CHAIN_RING_SIZE];
};

/* Borrows the band's bytes, whose padding must be clear, and forgets all others. */
void match_chains_start(struct match_chains *chains, const struct band *band);
/* Makes ready for searches at the pixels up to `position`. */
void match_chains_link(struct match_chains *chains, size_t position);
/* Lists the matches for the pixel at `position`, whose row ends at `row_end`, and returns how many
 * there are. Each is longer and farther than the one before. `likely_distance` is tried too,
 * unless it is 0. */
size_t match_chains_find(const struct match_chains *chains, size_t position, size_t row_end,
                         size_t likely_distance, struct token found[MAX_FOUND_MATCHES]);
