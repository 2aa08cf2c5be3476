/* summary.h: facts about a map's parts that take some working out. */
#pragma once

#include "map/map.h"

/* The name with those of its groups, as in "Group/Layer". */
const char *layer_path(struct arena *arena, const struct layer *layer);

/* Names an object for a message, as in "object 3 'door'". */
const char *object_title(struct arena *arena, const struct object *object);

struct cell_summary {
    int64_t tile_count;
    /* Changes with the cells, and not with their encoding or the numbering of the tilesets. */
    uint32_t checksum;
};

struct cell_summary summarize_cells(const struct cells *cells, const struct tileset_list *tilesets);
