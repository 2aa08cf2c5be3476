/* tileset_changes.h: how the tilesets and the art of two versions of a map differ. Only images
 * whose bytes differ are decoded. */
#pragma once

#include "base/dictionary.h"
#include "review/maps/change_log.h"

/* `log` has the map for its owner, and `map_name` is NULL unless that is in a world. The maps of a
 * world share `compared`, so that a change in a tileset's file is logged once. */
void compare_tilesets(struct change_log log, const char *map_name, pair_list pairs,
                      struct dictionary *compared);
/* Compares the images of an image layer. Either may be NULL. */
void compare_image_art(struct change_log log, const struct image_reference *before,
                       const struct image_reference *after);
