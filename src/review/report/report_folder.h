/* report_folder.h: the files of a report: its page, and beside that a folder of parts.
 *
 * A part is a picture or some data that the page loads. It is named by a hash of its bytes, so
 * equal parts are stored once, and a browser's cache never shows a stale one. */
#pragma once

#include "codec/encode.h"
#include "output/overwrite_rule.h"

#define REPORT_PAGE "index.html"
#define REPORT_PARTS "tmrender-images"

/* It is empty for no part. */
struct part_name {
    char text[sizeof "0123456789abcdef.webp"];
};

struct report_folder;

/* It lasts as long as `arena`, and borrows the rule. Returns NULL if the rule does not let the page
 * be written there. */
struct report_folder *report_folder_open(struct arena *arena, const char *path,
                                         const struct overwrite_rule *rule, struct error *err);

/* Any thread may call these three. The first takes PNG or WebP as its format. */
bool report_folder_add_image(struct report_folder *folder, const struct pixel_source *source,
                             const struct encode_options *encoding, struct part_name *name,
                             struct error *err);
/* The colours lie row after row. */
bool report_folder_add_colors(struct report_folder *folder, const uint32_t *colors,
                              struct position size, const struct encode_options *encoding,
                              struct part_name *name, struct error *err);
/* A page on the disk may not fetch data, so JSON is stored as a script: one call of tmrenderData(),
 * with the text as a zlib stream in base64. */
bool report_folder_add_json(struct report_folder *folder, struct bytes json, struct part_name *name,
                            struct error *err);

/* Jobs that each store a part. They are numbered from 0, and run side by side. */
struct part_jobs {
    size_t count;
    int threads;
    bool (*store)(void *context, size_t index, struct error *err);
    void *context;
};

/* Stops at the first job that fails. */
bool part_jobs_run(struct part_jobs jobs, struct error *err);

/* Seals and saves a page that is all in memory, and then removes the parts of earlier reports. */
bool report_folder_finish(struct report_folder *folder, struct byte_sink *page, struct error *err);
