/* site_folder.h: where a site's maps lie in its folder, and what an earlier run left there. */
#pragma once

#include "webmap/map_files.h"
#include "webmap/place_index.h"

/* Fails if two of the maps would share a folder, or one's folder is a file of the site. */
bool site_folder_check_names(const place_index_list *maps, struct error *err);

/* Whether the page in `top` is the index of a site. */
bool site_folder_has_index(const char *top);
/* Whether an earlier run gave the site a map in that folder below its top. */
bool site_folder_has_map(const char *top, const char *folder);
/* Removes the maps that an earlier run left, other than those that are given. That includes a lone
 * map in `top` itself. */
bool site_folder_remove_other_maps(const struct output_context *output, const char *top,
                                   const place_index_list *maps, struct error *err);
