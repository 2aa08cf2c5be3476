/* page_template.h: the built-in parts of the pages, with Leaflet. A lone map's page holds them all,
 * and the pages of a site share two files. */
#pragma once

#include "files/json_writer.h"

/* A hash in a page's data or links has this many hexadecimal digits. */
enum { HASH_DIGITS = 8 };

void viewer_write_script(struct byte_sink *out);
void viewer_write_style(struct byte_sink *out);
/* It changes with either of those, so that no browser keeps an old copy. */
const char *viewer_version(struct arena *arena);

struct page_template {
    bool is_index;
    const char *title;
    const char *folder;  /* It is the page's own in the site, or NULL for a lone map. */
    const char *version; /* A site's pages have the viewer's. */
    /* Writes the one value that the page's script starts from. */
    void (*write_data)(struct json_writer *json, const void *context);
    const void *context;
};

void page_template_write(struct byte_sink *out, const struct page_template *page);
