/* map_page.h: the page that shows one input's pyramids, and the GeoJSON of its markers. */
#pragma once

#include "base/digest.h"
#include "files/byte_sink.h"
#include "webmap/place_index.h"
#include "webmap/slices.h"

/* What all the pages of a site have in common. */
struct site_facts {
    const char *title;
    const char *viewer_version;
};

struct map_page {
    const char *title;
    const struct site_facts *site; /* It is NULL for a lone map. */
    const struct session *session;
    const struct place_index *place_index;
    const struct pyramid_levels *levels;
    const slice_list *slices; /* They have been drawn. */
};

void map_page_write(struct byte_sink *out, const struct map_page *page);
/* Hashes what a page is told before its map is drawn: its place in the site, which may be NULL, and
 * its markers with their doors. Other maps can change those. */
struct digest map_page_hash_links(const struct place_index *place_index,
                                  const struct site_facts *site);
void markers_write_geojson(struct byte_sink *out, const struct place_index *place_index);
