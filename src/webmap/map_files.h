/* map_files.h: the names of a web map's files, and how they are found and saved. */
#pragma once

#include "base/tally.h"
#include "output/overwrite_rule.h"
#include "output/seal.h"
#include "webmap/pieces/levels.h"

/* These lie in each map's folder, beside the folders of its zoom levels. */
#define PAGE_NAME "index.html"
#define MARKERS_NAME "markers.geojson"
#define THUMBNAIL_STEM "thumbnail"
#define SLICES_NAME "layers" /* It has a numbered folder for each slice but the first. */
/* These lie at the top of a site, beside its index. */
#define SCRIPT_NAME "viewer.js"
#define STYLE_NAME "viewer.css"
#define SEARCH_NAME "search.js"
#define NO_JEKYLL_NAME ".nojekyll" /* Without it, GitHub Pages drops names that start with '_'. */

/* What every step that changes the folder needs. */
struct output_context {
    const struct overwrite_rule *overwrite_rule;
    const struct warning_sink *warnings;
    struct tally *tally;
};

/* Writes the bytes unless the file holds them already. A link is replaced, not followed, so that
 * nothing outside the folder is written. The caller has asked the overwrite rule. */
bool output_save(const struct output_context *output, const char *path, const struct bytes *content,
                 struct error *err);
/* Seals `text`, which is all in memory, saves it in that way, and frees it. */
bool output_save_text(const struct output_context *output, const char *path, struct byte_sink *text,
                      enum seal_syntax syntax, struct error *err);
/* Removes a symbolic link, and not the file that it leads to. */
bool output_remove_link(const char *path, struct error *err);

/* Something in a map's folder that has a name that we would give, whoever made it. */
struct map_file {
    const char *path;
    enum map_file_kind { MAP_MARKERS, MAP_THUMBNAIL, MAP_PIECE, MAP_SUBFOLDER } kind;
    bool is_link;
    enum image_format format; /* A thumbnail and a piece have one. */
    size_t slice;
    struct piece piece; /* For a subfolder, it is the first piece that would lie there. */
};

/* Returns false to end the walk. */
typedef bool (*map_file_visitor)(void *context, const struct map_file *file);

/* Visits all such files but the page, and each subfolder after its files. It follows no link.
 * Returns false if the visitor did. */
bool map_files_walk(const char *folder, map_file_visitor visit, void *context);
/* Whether a map's folder needs this name for something other than a zoom level. */
bool map_files_reserve(const char *name);
