/* causes.h: why a map may have changed. */
#pragma once

#include "batch/trees/file_changes.h"
#include "review/operand.h"

#define CAUSE_EDITED "map edited"

/* The files that either version of the map names and that differ, sorted. A renamed map is not its
 * own cause. The operands need not have loaded well. */
string_list causes_find(struct arena *arena, struct file_changes *changes,
                        const struct operand operands[VERSION_COUNT]);
/* As in "atlas trees.png changed", or "map edited" if the map's own file is among the causes. */
const char *causes_describe(struct arena *arena, const struct tree trees[VERSION_COUNT],
                            const struct operand operands[VERSION_COUNT], string_list causes);
