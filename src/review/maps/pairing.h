/* pairing.h: matches the things of one version with those of another. */
#pragma once

#include "base/integers.h"
#include "base/memory.h"

#include <string.h>

enum version { BEFORE, AFTER, VERSION_COUNT };
enum { MAX_KEYS = 6 };

struct candidate {
    const void *thing;
    const char *keys[MAX_KEYS]; /* The surest comes first. NULL matches nothing. */
    const char *label;          /* The caller may keep the thing's name here. */
    size_t place;               /* The caller may keep its place among its siblings here. */
};

typedef LIST(struct candidate) candidate_list;

/* One of the two is NULL for a thing that was added or removed. */
struct pair {
    const struct candidate *of[VERSION_COUNT];
};

typedef LIST(struct pair) pair_list;

/* Returns NULL if that version lacks it. */
static inline const void *pair_thing(const struct pair *pair, enum version version)
{
    return pair->of[version] ? pair->of[version]->thing : NULL;
}

/* The later of the versions that have it. */
static inline enum version pair_latest_version(const struct pair *pair)
{
    return pair->of[AFTER] ? AFTER : BEFORE;
}

static inline const struct candidate *pair_latest(const struct pair *pair)
{
    return pair->of[pair_latest_version(pair)];
}

/* Which of two sorted lists has the next name: below 0 for the first, and 0 for both. A list that
 * has ended gives NULL. */
static inline int merge_order(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : COMPARE(!a, !b);
}

/* Each key in turn pairs what the earlier ones left; equals are taken in order. Removed things
 * come first in the result, and the rest follow in their new order. It belongs to `arena`. */
pair_list pair_up(struct arena *arena, const candidate_list lists[VERSION_COUNT]);
