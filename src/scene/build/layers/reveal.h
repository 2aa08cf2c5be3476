/* reveal.h: leaving out the roofs over chosen cells. The work follows the roofs that go. */
#pragma once

#include "scene/build/builder.h"

/* Fails unless each chosen cell is on some map. */
bool check_revealed_cells(struct builder *builder);
/* The `left_out` of a tile layer's pass. */
const unsigned char *find_revealed_cells(struct builder *builder, const struct layer_site *site);
/* Call this once all the layers are added. */
void warn_if_no_roof(const struct builder *builder);
