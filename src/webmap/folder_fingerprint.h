/* folder_fingerprint.h: the fingerprint of a map's folder, which is a comment at the end of its
 * page. With it goes a sum of the folder's other files, so it holds only while none changes. */
#pragma once

#include "base/digest.h"
#include "codec/mark.h"
#include "webmap/pages/map_page.h"

/* Sums up what a map's page in a site takes from outside the map: its title, place and doors. */
struct digest folder_sum_site_facts(const struct place_index *place_index,
                                    const struct site_facts *site);

/* `fingerprint` is as an image's, or NULL to take away the one that is there. A folder with no
 * intact page is left as it is. */
bool folder_write_fingerprint(const char *folder, const char *fingerprint, struct digest site_facts,
                              struct error *err);
/* Gives the fingerprint as image_file_read_fingerprint() does, and counts the folder's files.
 * Returns false if there is none, or the files or the facts have changed since. */
bool folder_read_fingerprint(const char *folder, struct digest site_facts, char *fingerprint,
                             int64_t *file_count);
