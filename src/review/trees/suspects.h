/* suspects.h: sorts out the maps that cannot have changed, without reading their cells or decoding
 * any image. */
#pragma once

#include "render/session.h"
#include "review/trees/file_changes.h"
#include "review/trees/map_pairs.h"

struct suspect_search {
    const struct tree *trees;
    const struct session_options *options; /* There is one for each tree. */
    struct shared_cache *cache;
    struct file_changes *changes;
    struct selector_audit *audit; /* It is given the maps that are sorted out. */
};

/* Keeps only the pairs that name a file that differs, or that are not at one path in both trees.
 * Returns how many maps and worlds it took out. */
size_t keep_suspects(const struct suspect_search *search, map_pair_list *pairs);
