/* entry_details.h: the data that the page loads when an entry is opened: its changed areas, and
 * tables of its changes in Tiled's words. Both are cut to a length that a page can show. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/report/places.h"
#include "review/report/report_folder.h"

/* `changes` may be NULL. It sorts the clusters, and leaves `name` empty if there is nothing to
 * store. Any thread may call this. */
bool entry_details_add(struct report_folder *folder, const struct map_changes *changes,
                       cluster_list clusters, const struct places *places, struct part_name *name,
                       struct error *err);
