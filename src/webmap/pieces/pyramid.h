/* pyramid.h: cuts a scene into the pieces of all its zoom levels, in one pass, and keeps a
 * folder of them up to date. */
#pragma once

#include "base/shard.h"
#include "base/tally.h"
#include "codec/encode.h"
#include "scene/scene.h"
#include "webmap/pieces/levels.h"

/* A small picture of a map. It is pieced together from one level of each pyramid while that is
 * made, so nothing is drawn for it. */
struct map_thumbnail;

struct map_thumbnail *map_thumbnail_new(struct arena *arena, const struct pyramid_levels *levels);
/* Appends the image file to `file`. */
bool map_thumbnail_encode(const struct map_thumbnail *thumbnail,
                          const struct encode_options *encoding, struct bytes *file,
                          struct error *err);

struct pyramid_request {
    struct pyramid_levels levels;
    const char *folder;
    struct encode_options encoding;
    /* Runs can share the work, part by part. The first also makes the overview: the few pieces
     * of the lowest levels, for which it draws everything. */
    struct shard shard;
    struct tally *tally;
    struct map_thumbnail *thumbnail; /* If it is not NULL, the picture is added to it. */
    bool is_new;                     /* The folder was not there, so no file is looked for. */
};

/* Whether the piece is that shard's to write or remove, be it in the pyramid or not. */
bool pyramid_shard_takes(const struct pyramid_levels *levels, struct shard shard,
                         struct piece piece);

/* Writes the pieces that are missing or have changed. `present` starts empty and gets, sorted, the
 * wanted pieces that are not empty: all of them if the run makes the overview, else its own. A
 * scene that keeps its palette must show its indexes. The caller has asked the overwrite rule. */
bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   listed_pieces *present, struct error *err);
