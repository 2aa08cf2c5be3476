/* causes.h: why a map may have changed. */
#pragma once

#include "review/operand.h"
#include "review/trees/file_changes.h"

#define CAUSE_EDITED "map edited"

/* Returns, sorted, the files that either version names and that differ. A renamed map is not its
 * own cause. The operands need not have loaded well. */
string_list causes_find(struct arena *arena, struct file_changes *changes,
                        const struct operand operands[VERSION_COUNT]);
/* Returns a heading such as "atlas trees.png changed", or CAUSE_EDITED if the map's own file is
 * among the causes. */
const char *causes_describe(struct arena *arena, const struct tree trees[VERSION_COUNT],
                            const struct operand operands[VERSION_COUNT], string_list causes);
