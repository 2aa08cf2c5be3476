/* tile_saver.h: brings the files of a pyramid's web tiles up to date. Equal tiles are encoded once.
 * Several threads may save at a time, each with an encoder of its own. */
#pragma once

#include "webmap/tiles/pyramid.h"
#include "webmap/tiles/web_tile_file.h"

struct tile_saver;

/* What a tile is to show, and the means to encode that. */
struct tile_content {
    struct web_tile_encoder *encoder;
    const struct web_tile_image *image;
    uint64_t fingerprint;
};

/* Borrows the request. */
struct tile_saver *tile_saver_new(const struct pyramid_request *request);
void tile_saver_free(struct tile_saver *saver);

/* Writes the tile's file, unless that has the content already. */
bool tile_saver_save(struct tile_saver *saver, struct web_tile tile, struct tile_content content,
                     struct error *err);
