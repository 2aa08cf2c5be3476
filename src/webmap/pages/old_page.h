/* old_page.h: what the page that an earlier run left says of the files beside it. */
#pragma once

#include "webmap/tiles/pyramid_levels.h"

/* Whether the text, from page_read(), is a web map's page exactly as some release wrote it. */
bool old_page_is_intact(const struct bytes *text);

struct old_page {
    enum old_page_kind {
        OLD_PAGE_NONE, /* There is none, or it is not intact. The other members are then zero. */
        OLD_PAGE_LONE_MAP,
        OLD_PAGE_SITE_MAP,
        OLD_PAGE_SITE_INDEX,
    } kind;
    const char *site_folder; /* A site's map says where in the site it lies. */
    int64_t web_tile_side;
    uint32_t thumbnail_hash;
    /* The pages of release 0.1.0 list no hashes, and so have none of these. */
    LIST(struct old_slice) slices;
};

/* Reads the page in `folder`. All is allocated in `arena`. */
struct old_page old_page_read(struct arena *arena, const char *folder);
/* `slice_folder` is as the page gives it. Returns NULL if the page does not list that tile. */
const struct listed_tile *old_page_find_tile(const struct old_page *page, const char *slice_folder,
                                             struct web_tile tile);
