/* map_thumbnail.h: a small picture of a map. It is pieced together from one level of the pyramid
 * while that is made, so nothing is drawn for it. */
#pragma once

#include "codec/encode.h"
#include "webmap/pieces/levels.h"

struct map_thumbnail;

struct map_thumbnail *map_thumbnail_new(const struct pyramid_levels *levels);
void map_thumbnail_free(struct map_thumbnail *thumbnail); /* accepts NULL */

/* Draws the piece over what is there, if it is of the right level. Several threads may add
 * different pieces at once. */
void map_thumbnail_add(struct map_thumbnail *thumbnail, struct piece piece, const uint32_t *colors);
/* Appends the image file to `file`. */
bool map_thumbnail_encode(const struct map_thumbnail *thumbnail,
                          const struct encode_options *encoding, struct bytes *file,
                          struct error *err);
