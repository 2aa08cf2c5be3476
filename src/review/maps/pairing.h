/* pairing.h: matches the things of one version with those of another. */
#pragma once

#include "base/memory.h"

enum version { BEFORE, AFTER, VERSION_COUNT };
enum { MAX_KEYS = 5 };

struct candidate {
    const void *thing;
    const char *label;          /* for the caller */
    const char *keys[MAX_KEYS]; /* the surest first; NULL matches nothing */
};

typedef LIST(struct candidate) candidate_list;

/* One of the two is NULL for a thing that was added or removed. */
struct pair {
    const struct candidate *of[VERSION_COUNT];
};

typedef LIST(struct pair) pair_list;

/* Each key in turn pairs what the earlier ones left; equals are taken in order. Removed things
 * come first in the result, and the rest follow in their new order. It belongs to `arena`. */
pair_list pair_up(struct arena *arena, const candidate_list lists[VERSION_COUNT]);
