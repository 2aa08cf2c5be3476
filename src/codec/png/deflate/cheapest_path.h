/* cheapest_path.h: finds the tokens that take the fewest bits, for one portion of a band at a time.
 */
#pragma once

#include "codec/png/deflate/match_chains.h"
#include "codec/png/deflate/symbols.h"

enum {
    PORTION_SIZE = 16384,
    /* A match may start a few bytes past the end of a portion. */
    PORTION_NODES = PORTION_SIZE + 2 * MAX_MATCH_LENGTH,
};

struct path {
    size_t start, end; /* These are positions in the band. */
    size_t token_count;
    const struct token *tokens;
};

/* The search works in this room, which holds nothing from one search to the next. */
struct path_room {
    uint64_t nodes[PORTION_NODES];
    uint64_t reached[PORTION_NODES / 64 + 1]; /* A node's bit is set if a token leads to it. */
    struct token tokens[PORTION_NODES];
};

/* Covers about PORTION_SIZE bytes from `start`, or the rest of the band. The tokens are in `room`.
 * `start` may not go back from one call to the next. */
struct path cheapest_path(struct path_room *room, struct match_chains *chains,
                          const struct token_costs *costs, size_t start);
