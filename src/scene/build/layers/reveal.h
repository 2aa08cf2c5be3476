/* reveal.h: leaves out the roofs over chosen cells. A roof is all the tiles that are joined to one
 * another in a layer, or under a group, whose name or class is "roof". */
#pragma once

#include "scene/build/builder.h"

/* Fails unless each chosen cell is on some map. */
bool check_revealed_cells(struct builder *builder);
/* Returns the `left_out` for a tile layer's pass, which is NULL unless the layer holds roofs. */
const unsigned char *find_revealed_cells(struct builder *builder, const struct layer_place *place);
/* Call this once all the layers are added. */
void warn_if_no_roof(const struct builder *builder);
