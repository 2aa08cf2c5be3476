/* entry_details.h: what the page loads when an entry is opened: the patch, the areas that changed,
 * and the changes in Tiled's words. A page on the disk may not fetch data, so this is a script: one
 * call of tmrenderDetails(), with JSON as a zlib stream in base64. */
#pragma once

#include "review/report/sheets.h"

static inline bool entry_has_changed_pixels(const struct report_entry *entry)
{
    return entry->pixels && entry->pixels->count;
}

/* An entry with changed pixels must have its patch. Leaves `name` empty if the entry has no
 * details. Any thread may call this. */
bool entry_details_add(struct report_folder *folder, const struct report_entry *entry,
                       struct part_name *name, struct error *err);
