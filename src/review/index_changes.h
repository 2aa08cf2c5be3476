/* index_changes.h: what can differ between two pictures with kept palettes whose colours agree. */
#pragma once

#include "review/operand.h"

/* Compares the indexes of two prepared operands, and then their palettes. `pixels` and `clusters`,
 * which may be NULL, are replaced only if there is a difference. */
bool index_changes_find(const struct operand operands[VERSION_COUNT],
                        const struct diff_settings *settings, struct pixel_changes *pixels,
                        cluster_list *clusters, struct error *err);
