/* report_folder.h: the files of a report: its page, and beside that a folder of parts.
 *
 * A part is named by a hash of its bytes. So equal parts are stored once, a browser never shows a
 * stale one, and a file that is not as we wrote it is never taken for ours. */
#pragma once

#include "files/byte_sink.h"
#include "files/overwrite_rule.h"

#define REPORT_PAGE "index.html"
#define REPORT_PARTS "tmrender-images"

/* It is empty for no part. */
struct part_name {
    char text[sizeof "0123456789abcdef.webp"];
};

struct report_folder;

/* Borrows both. Returns NULL if writing a report there would destroy something. */
struct report_folder *report_folder_open(const char *path, const struct overwrite_rule *rule,
                                         struct error *err);
void report_folder_free(struct report_folder *folder); /* accepts NULL */

struct part_source {
    const char *extension; /* It is "png", "webp" or "js". */
    bool (*write)(void *context, struct byte_sink *sink, struct error *err);
    void *context;
};

/* Gives the folder of the parts. */
const char *report_folder_parts_path(const struct report_folder *folder);
/* Any thread may add parts. */
bool report_folder_add_part(struct report_folder *folder, struct part_source source,
                            struct part_name *name, struct error *err);
/* Seals and writes a page that is all in memory, and then removes the parts of earlier reports. */
bool report_folder_finish(struct report_folder *folder, struct byte_sink *page, struct error *err);
