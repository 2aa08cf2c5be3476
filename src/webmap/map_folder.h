/* map_folder.h: brings the folder of one input up to date: the pyramid of each slice, the page, the
 * markers and, in a site, the thumbnail. */
#pragma once

#include "base/shard.h"
#include "webmap/map_files.h"
#include "webmap/pages/map_page.h"

struct map_folder {
    const char *top; /* It is the folder of the lone map or of the site. */
    const struct pyramid_options *options;
    struct encode_options encoding;
    struct shard shard; /* It shares out the pieces. The first shard writes all the rest. */
    struct output_context output;
    const struct place_index *place_index; /* It says where below `top` the folder lies. */
    const struct site_facts *site;         /* It is NULL for a lone map. */
};

/* Shows the session's world. Nothing is written unless all that is in the way may be replaced. */
bool map_folder_write(const struct map_folder *folder, const struct session *session,
                      struct error *err);
/* Removes from the folder all that an earlier run wrote for a map, but for the page. */
bool map_folder_clear(const struct output_context *output, const char *path, struct error *err);
/* Hashes the names and seals of the folder's files, but for the page, and counts them. The result
 * changes if one is added, removed, edited or damaged. */
struct digest map_folder_hash(const char *path, int64_t *file_count);
