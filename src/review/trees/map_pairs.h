/* map_pairs.h: finds the maps and worlds of two trees, and pairs them by path, then by content. */
#pragma once

#include "batch/inputs.h"
#include "review/trees/tree.h"

struct map_pair {
    const char *paths[VERSION_COUNT]; /* It is NULL in a tree that lacks the map. */
    bool may_be_foreign;              /* Other programs' files have its extension too. */
    bool is_renamed; /* Otherwise two paths differ at most in how their accents are encoded. */
};

typedef LIST(struct map_pair) map_pair_list;

static inline const char *map_pair_path(const struct map_pair *pair)
{
    return pair->paths[AFTER] ? pair->paths[AFTER] : pair->paths[BEFORE];
}

/* The pairs are in the order of their paths, and belong to `arena`. `search` gives the rules of the
 * search, and no names. Pathspecs that select nothing are an error. So is a folder that cannot be
 * searched, unless it is a submodule: most of those hold no maps, so it is passed over, with a
 * warning if it may have changed. */
bool map_pairs_find(struct arena *arena, const struct tree trees[VERSION_COUNT],
                    struct input_request search, const struct warning_sink *warnings,
                    map_pair_list *pairs, struct error *err);
