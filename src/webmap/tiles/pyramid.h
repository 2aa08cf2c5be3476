/* pyramid.h: cuts a scene into the web tiles of all its zoom levels, in one pass, and keeps a
 * folder of them up to date. */
#pragma once

#include "base/shard.h"
#include "base/tally.h"
#include "files/overwrite_rule.h"
#include "scene/scene.h"
#include "webmap/tiles/map_thumbnail.h"

struct pyramid_request {
    struct pyramid_levels levels;
    const char *folder;
    struct encode_options encoding;
    /* Runs can share the work, part by part. The first also makes the overview: the few web tiles
     * of the lowest levels, for which it draws everything. */
    struct shard shard;
    const struct overwrite_rule *overwrite_rule;
    struct tally *tally;
    struct map_thumbnail *thumbnail; /* If it is not NULL, the picture is added to it. */
    bool is_new;                     /* The folder was not there, so no file is looked for. */
    bool is_dry_run;                 /* The tiles are only listed. */
};

/* Whether the web tile is this run's to write or remove, be it in the pyramid or not. */
bool pyramid_takes(const struct pyramid_request *request, struct web_tile web_tile);

/* Writes the tiles that are missing or have changed. `present` starts empty and gets, sorted, the
 * wanted tiles that are not empty: all of them if the run makes the overview, else its own. A scene
 * that keeps its palette must show its indexes. */
bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   listed_tiles *present, struct error *err);
