/* tileset_changes.h: how the tilesets of two versions of a map differ. */
#pragma once

#include "base/dictionary.h"
#include "review/maps/detail_changes.h"

/* `log` has the map for its owner. The maps of a world share `compared`, so that a change in a
 * tileset's file is logged once. */
void compare_tilesets(struct change_log log, const char *map_name,
                      const struct tile_identities *identities, struct dictionary *compared);
