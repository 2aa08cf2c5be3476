/* map_thumbnail.h: a small picture of a map. It is pieced together from one level of the pyramid
 * while that is made, so nothing is drawn for it. */
#pragma once

#include "base/tally.h"
#include "codec/encode.h"
#include "webmap/tiles/pyramid_levels.h"

struct map_thumbnail;

struct map_thumbnail *map_thumbnail_new(const struct pyramid_levels *levels);
void map_thumbnail_free(struct map_thumbnail *thumbnail); /* accepts NULL */

/* Draws the tile over what is there, if it is of the right level. Several threads may add different
 * tiles at once. */
void map_thumbnail_add(struct map_thumbnail *thumbnail, struct web_tile tile,
                       const uint32_t *colors);
/* Writes the file, unless it is up to date, and gives its hash. Nothing may be added after this. */
bool map_thumbnail_save(struct map_thumbnail *thumbnail, const struct encode_options *encoding,
                        const char *path, struct tally *tally, uint32_t *hash, struct error *err);
