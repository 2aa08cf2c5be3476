/* named_cells.h: the cells that options name. They are counted on the first map's grid. */
#pragma once

#include "scene/build/builder.h"

/* Fails, naming the setting, unless the cell is on some map. */
bool check_named_cell(struct builder *builder, enum setting setting, struct point cell);
/* Ends the builder's error, which names some cells, by saying where the map's are. */
bool fail_outside_map(struct builder *builder);
/* Returns the middle of the cell, on the flat canvas. */
struct point named_cell_middle(const struct builder *builder, struct point cell);
/* Returns the cell of the place's map that lies under that middle. */
struct position named_cell_in(const struct builder *builder, const struct layer_place *place,
                              struct position cell);
