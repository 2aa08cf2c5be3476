/* result_files.h: the report's folder and the JUnit file of a check. Each function does nothing
 * about an output that was not asked for.
 *
 * The report's images have a folder of their own, which a note marks as tmrender's. Only there,
 * and only under the names that reports use, are images replaced and removed. */
#pragma once

#include "files/overwrite_rule.h"
#include "review/report/verdict.h"

struct result_files {
    const char *report_folder, *junit; /* Either may be NULL. */
    struct encode_options encoding;    /* The report's images are PNG whatever its format is. */
    const struct overwrite_rule *overwrite_rule;
    bool (*is_golden)(const void *context, const char *path);
    const void *context;
};

/* Call this before the work. It fails if either would destroy something. */
bool result_files_prepare(const struct result_files *files, struct error *err);
/* Writes the report's images of one verdict, on any thread. The comparison has nothing `before` if
 * there is no golden. */
bool result_files_add_images(const struct result_files *files, const struct verdicts *verdicts,
                             size_t index, struct comparison comparison,
                             const cluster_list *clusters, struct error *err);
/* Writes both, and removes the images of earlier reports. */
bool result_files_finish(const struct result_files *files, const struct verdicts *verdicts,
                         struct error *err);
