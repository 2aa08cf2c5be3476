/* map_folder.h: brings the folder of one input up to date: the pyramid of each slice, the page, the
 * markers and, in a site, the thumbnail. */
#pragma once

#include "base/shard.h"
#include "base/tally.h"
#include "output/seal.h"
#include "webmap/pages.h"

/* What every step that changes the folder needs. */
struct output_context {
    const struct overwrite_rule *overwrite_rule;
    const struct warning_sink *warnings;
    struct tally *tally;
};

/* Seals `text`, which is all in memory, and frees it once the file holds it. A link is replaced,
 * not followed, so that nothing outside the folder is written. The caller has asked the overwrite
 * rule. */
bool output_save_text(const struct output_context *output, const char *path, struct byte_sink *text,
                      enum seal_syntax syntax, struct error *err);

struct map_folder {
    const char *top; /* It is the folder of the lone map or of the site. */
    const struct pyramid_options *options;
    struct encode_options encoding;
    struct shard shard; /* It shares out the pieces. The first shard writes all the rest. */
    struct output_context output;
    const struct place_index *place_index; /* It says where below `top` the folder lies. */
    const struct site *site;               /* It is NULL for a lone map. */
};

/* Shows the session's world. Nothing is written unless all that is in the way may be replaced. */
bool map_folder_write(const struct map_folder *folder, const struct session *session,
                      struct error *err);
/* Removes from the folder all that an earlier run wrote for a map, but for the page. */
bool map_folder_clear(const struct output_context *output, const char *path, struct error *err);
/* Whether a map's folder needs this name for something other than a zoom level. */
bool map_folder_reserves(const char *name);
/* Hashes the names and seals of the folder's files, but for the page, and counts them. The result
 * changes if one is added, removed, edited or damaged. */
struct digest map_folder_hash(const char *path, int64_t *file_count);
