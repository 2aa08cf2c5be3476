/* cell_marks.h: the overlays that mark cells: borders, coordinates and highlights. */
#pragma once

#include "scene/build/builder.h"

/* Adds the grid and the coordinates of the site's map. */
bool add_cell_marks(struct builder *builder, const struct layer_site *site);
/* Outlines a named cell. */
bool add_highlight(struct builder *builder, struct position cell);
