/* site_index.h: the files at the top of a site: the index, the list that searches use, and the
 * viewer that all pages share. None depends on what is drawn. */
#pragma once

#include "webmap/map_files.h"
#include "webmap/pages/map_page.h"

struct site_index {
    const struct site_facts *facts;
    enum image_format thumbnail_format;
    const place_index_list *maps; /* All of them have pages. */
};

/* Fails if something that is not ours is in the way. */
bool site_index_check(const struct output_context *output, const char *top, struct error *err);
bool site_index_write(const struct output_context *output, const char *top,
                      const struct site_index *index, struct error *err);
/* Removes all those files but the page. */
bool site_index_remove_shared(const struct output_context *output, const char *top,
                              struct error *err);
