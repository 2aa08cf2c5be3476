/* map_folder.h: brings the folder of one input up to date: the pyramid of each slice, the page, the
 * markers and, in a site, the thumbnail. */
#pragma once

#include "base/shard.h"
#include "webmap/pages/map_page.h"
#include "webmap/pages/own_file.h"

struct map_folder {
    const char *path;
    const struct pyramid_options *options;
    struct encode_options encoding;
    struct shard shard; /* It shares out the web tiles. The first shard writes all the rest. */
    const struct output_context *output;
    const struct place_index *place_index;
    const struct site_facts *site; /* It is NULL for a lone map. */
};

/* Shows the session's world. Nothing is written unless all that is in the way may be replaced. */
bool map_folder_write(const struct map_folder *folder, const struct session *session,
                      struct error *err);
/* Removes from the folder all that an earlier run wrote for a map. */
bool map_folder_clear(const struct output_context *output, const char *path, struct error *err);
/* Fails if a folder on the way from `base` to `below` is a link, since that could lead anywhere. */
bool check_for_folder_links(const char *base, const char *below, struct error *err);
