/* map_page.h: the page that shows one input's pyramids, and the GeoJSON of its markers. */
#pragma once

#include "files/byte_sink.h"
#include "webmap/place_index.h"
#include "webmap/slices.h"
#include "webmap/tiles/pyramid_levels.h"

/* What all the pages of a site have in common. */
struct site_facts {
    const char *title;
    const char *viewer_version;
};

struct page_layer {
    const struct slice *slice;
    const char *folder; /* It is "", or ends in a slash. */
    enum image_format format;
    listed_tiles tiles; /* They are sorted, and the page asks for no others. */
};

struct map_page {
    const char *title;
    const struct site_facts *site; /* It is NULL for a lone map. */
    uint32_t thumbnail_hash;
    const struct session *session;
    const struct place_index *place_index;
    const struct view *view;
    const struct pyramid_levels *levels;
    const struct page_layer *layers;
    size_t layer_count;
};

void map_page_write(struct byte_sink *out, const struct map_page *page);
void markers_write_geojson(struct byte_sink *out, const struct place_index *place_index);
