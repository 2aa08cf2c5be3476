/* doors.h: finds the map and the object that each marker's link names. */
#pragma once

#include "webmap/place_index.h"

/* Sets the door of every marker, and warns of those that lead nowhere. A door leads only to a
 * place index that has a page. The maps are in `files`. */
void doors_connect(const place_index_list *maps, const struct file_source *files,
                   const struct warning_sink *warnings);
