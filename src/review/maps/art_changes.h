/* art_changes.h: which images, and which tiles in them, have other pixels. Only files whose bytes
 * differ are decoded. */
#pragma once

#include "review/maps/change_log.h"

void compare_tileset_art(struct change_log log, const struct tileset *before,
                         const struct tileset *after);
/* For an image layer. Either image may be NULL. */
void compare_image_art(struct change_log log, const struct image_reference *before,
                       const struct image_reference *after);
