/* renames.h: joins removed maps with the added ones that they have become. */
#pragma once

#include "review/trees/map_pairs.h"

/* Maps with the same content are joined first. Of the rest, two are joined if they are mostly the
 * same, and neither is as much like any other. The pairs are then in no order. */
void join_renames(const struct tree trees[VERSION_COUNT], map_pair_list *pairs);
