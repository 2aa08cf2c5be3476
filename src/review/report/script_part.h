/* script_part.h: data that the page loads when an entry is opened. A page on the disk may not fetch
 * data, so this is a script: one call of tmrenderDetails(), with JSON as a zlib stream in base64.
 */
#pragma once

#include "review/report/report_folder.h"

/* Any thread may call this. */
bool script_part_add(struct report_folder *folder, struct bytes json, struct part_name *name,
                     struct error *err);
