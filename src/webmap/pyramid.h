/* pyramid.h: cuts a scene into the web tiles of all its zoom levels, in one pass, and keeps a
 * folder of them up to date. */
#pragma once

#include "codec/encode.h"
#include "scene/scene.h"
#include "webmap/pyramid_levels.h"

/* The functions are called on any thread. */
struct pyramid_request {
    struct pyramid_levels levels;
    const char *folder;
    struct encode_options encoding;
    /* Runs can share the work. One of them makes the overview: the few web tiles of the lowest
     * levels, for which it draws everything. The rest is in parts, each of which has a key. */
    bool takes_overview;
    const void *context;
    bool (*takes_part)(const void *context, uint64_t key); /* NULL takes all */
    /* Asked before a file is written or removed. */
    bool (*may_change)(const void *context, const char *path, struct error *err);
};

/* Whether the web tile is this run's to write or remove, be it in the pyramid or not. */
bool pyramid_takes(const struct pyramid_request *request, struct web_tile web_tile);

/* Writes the tiles that are missing or have changed. `present` starts empty and gets, sorted, the
 * wanted tiles that are not empty: all of them if the run takes the overview, else its own. */
bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   web_tile_keys *present, struct error *err);
