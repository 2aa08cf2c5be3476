/* folder.h: the files that a pyramid finds in its folder. */
#pragma once

#include "webmap/pyramid.h"

struct folder_listing {
    web_tile_keys web_tiles; /* the regular files and links that are named as tiles are, sorted */
    web_tile_keys links;     /* those of them that are links, sorted */
};

/* Fails if a folder that the pyramid needs is a link, since that could lead anywhere. Either way
 * the caller frees the items of the listing, which starts zeroed. */
bool folder_list(const struct pyramid_request *request, struct folder_listing *found,
                 struct error *err);
/* Whether any of them is exactly as we wrote it. */
bool folder_has_own_web_tile(const char *folder, const struct folder_listing *found);
/* Removes the links that stand for this run's tiles, such as a tool makes of equal files. Each
 * tile then gets a file of its own, so none changes with another, and none is written outside the
 * folder. The caller has made sure that the wanted tiles may be replaced. */
bool folder_remove_links(const struct pyramid_request *request, const struct folder_listing *found,
                         struct error *err);
/* Removes those of `found` that are not `present`, if they are exactly as we wrote them, and warns
 * of the others. */
bool folder_remove_stale(const struct pyramid_request *request, const struct folder_listing *found,
                         const web_tile_keys *present, const struct warning_sink *warnings,
                         struct error *err);
