/* pages.h: the text files of a web map: its pages, the viewer that they share, and their data. A
 * lone map's page holds the whole viewer, with Leaflet. */
#pragma once

#include "base/digest.h"
#include "files/byte_sink.h"
#include "webmap/place_index.h"
#include "webmap/slices.h"

#define PAGE_NAME "index.html"
/* These lie at the top of a site, beside its index. */
#define SCRIPT_NAME "viewer.js"
#define STYLE_NAME "viewer.css"
#define SEARCH_NAME "search.js"

struct site {
    const char *title;
    const char *viewer_version;
    enum image_format thumbnail_format;
    const place_index_list *maps; /* Those without a page are left out. */
};

void viewer_write_script(struct byte_sink *out);
void viewer_write_style(struct byte_sink *out);
/* It changes with either of those, so that no browser keeps an old copy. */
const char *viewer_version(struct arena *arena);

void index_page_write(struct byte_sink *out, const struct site *site);
void search_list_write(struct byte_sink *out, const struct site *site);

struct map_page {
    const char *title;
    const struct site *site; /* It is NULL for a lone map. */
    const struct session *session;
    const struct place_index *place_index;
    const struct pyramid_levels *levels;
    const slice_list *slices; /* They have been drawn. */
};

void map_page_write(struct byte_sink *out, const struct map_page *page);
/* Hashes what a page is told before its map is drawn: its place in the site, which may be NULL, and
 * its markers with their doors. Other maps can change those. */
struct digest map_page_hash_links(const struct place_index *place_index, const struct site *site);
void markers_write_geojson(struct byte_sink *out, const struct place_index *place_index);
