/* site_folder.h: the folder that a run is given, which holds a lone map or a site of many. Whatever
 * an earlier run left there in either form, and this one has no place for, is removed. */
#pragma once

#include "webmap/map_folder.h"

/* Indexes the session's world and shows it in the folder itself, whose `place_index` is ignored. */
bool site_folder_write_lone_map(const struct map_folder *folder, const struct session *session,
                                struct error *err);

/* Fails if two of the maps would share a folder, or one's folder is a file of the site. */
bool site_folder_check_names(const struct place_index *place_indexes, size_t count,
                             struct error *err);
/* Removes the maps that an earlier run put in the site, other than those that are given. */
bool site_folder_remove_other_maps(const struct output_context *output, const char *path,
                                   const struct place_index *place_indexes, size_t count,
                                   struct error *err);
