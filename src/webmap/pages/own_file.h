/* own_file.h: the text files of a web map: pages, scripts, style sheets and GeoJSON. Each ends in a
 * seal, in the form that its extension calls for, and is replaced or removed only while that holds.
 */
#pragma once

#include "base/tally.h"
#include "files/byte_sink.h"
#include "files/overwrite_rule.h"

#define PAGE_NAME "index.html"
#define MARKERS_NAME "markers.geojson"
#define SCRIPT_NAME "viewer.js"
#define STYLE_NAME "viewer.css"
#define SEARCH_NAME "search.js"
#define THUMBNAIL_STEM "thumbnail"
#define LAYERS_NAME "layers"

/* What every step that changes the folder needs. */
struct output_context {
    const struct overwrite_rule *overwrite_rule;
    const struct warning_sink *warnings;
    struct tally *tally;
};

/* Fails if something that is not ours is in the way. */
bool own_file_check(const struct output_context *output, const char *path, struct error *err);
/* Writes the bytes unless the file holds them already. A link is replaced, not followed, so that
 * nothing outside the folder is written. */
bool output_save(const struct output_context *output, const char *path, const struct bytes *text,
                 struct error *err);
/* Seals `content`, which is all in memory, saves it in that way, and frees it. */
bool own_file_save(const struct output_context *output, const char *path, struct byte_sink *content,
                   struct error *err);
/* Leaves alone a file that is not ours. */
bool own_file_remove(const struct output_context *output, const char *path, struct error *err);
/* Removes a file that the caller knows to be ours, unless an input names it. */
bool output_remove(const struct output_context *output, const char *path, struct error *err);
