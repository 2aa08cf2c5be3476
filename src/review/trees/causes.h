/* causes.h: the files that have changed a map. */
#pragma once

#include "review/operand.h"
#include "review/trees/tree.h"

#define CAUSE_EDITED "map edited"

/* What all the maps of a diff of two trees share. */
struct tree_comparison {
    const struct tree *trees;
    struct session_options options[VERSION_COUNT];
    struct diff_settings settings;
    struct shared_cache *cache;
    struct file_changes *changes;
};

/* Loads one version of a map with no details and no warnings, to be drawn. */
bool comparison_load_map(const struct tree_comparison *comparison, enum version version,
                         const char *path, struct operand *operand, struct error *err);

/* Returns the files, other than the map's own, that either version names and that differ. Images
 * that neither scene has asked for are left out. The operands need not have loaded well. */
string_list causes_find_possible(struct arena *arena, const struct tree_comparison *comparison,
                                 const struct operand operands[VERSION_COUNT]);
/* Keeps the files that change the picture of `later` when their earlier version is put back. All
 * are kept if none does so alone and the map was not edited. */
void causes_keep_drawn(const struct tree_comparison *comparison, const struct operand *later,
                       const struct pixel_changes *pixels, bool is_edited, string_list *causes);
/* Returns a heading such as "atlas trees.png changed", or CAUSE_EDITED if the map's own file is
 * among the causes. */
const char *causes_describe(struct arena *arena, const struct tree_comparison *comparison,
                            const struct operand operands[VERSION_COUNT], string_list causes);
