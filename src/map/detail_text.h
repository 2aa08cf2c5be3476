/* detail_text.h: details and tiles in words. The text is not escaped, and belongs to `arena`. */
#pragma once

#include "map/details.h"

/* Gives its type, as in "int" or "class Stats". */
const char *property_type_text(struct arena *arena, const struct property *property);
/* The attribute that tells a part from others of its kind, or NULL. */
const char *part_key(const struct details *part);
/* Names one of the `parts` of some details, as in "wangset 'Paths'". */
const char *part_title(struct arena *arena, const struct details *part);
/* Gives the attributes, properties and parts on one line. */
const char *details_text(struct arena *arena, const struct details *details);
/* Names a tile, as in "terrain 12, flipped horizontally". Returns NULL for no tile. */
const char *tile_text(struct arena *arena, const struct map *map,
                      const struct tileset_list *tilesets, uint32_t gid);
