/* pyramid_folder.h: brings the folder of one input's web map up to date: its web tiles and its
 * viewer. */
#pragma once

#include "base/shard.h"
#include "render/session.h"

/* All zero is the default. */
struct pyramid_options {
    int64_t web_tile_side;
    bool limits_zoom;
    int first_zoom, last_zoom;
};

struct pyramid_folder {
    const char *path;
    struct pyramid_options options;
    struct encode_options encoding;
    struct shard shard;
    const struct overwrite_rule *overwrite_rule;
};

/* Shows the session's world. Nothing is written unless all that is in the way may be replaced. */
bool pyramid_folder_write(const struct pyramid_folder *folder, const struct session *session,
                          struct error *err);
