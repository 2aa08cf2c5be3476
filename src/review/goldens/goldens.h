/* goldens.h: judges each picture against its golden, which is an image or a line of sums, replaces
 * the golden if that is asked for, and finds the goldens that no map claims. */
#pragma once

#include "batch/plan.h"
#include "review/report/verdict.h"
#include "review/sums/sums.h"

struct report;

struct golden_check {
    const struct file_source *files; /* The goldens are read from here. */
    struct sums_file *sums;          /* If it is not NULL, the goldens are its lines. */
    const struct encode_options *encoding;
    const struct tolerance *tolerance;
    bool animates;         /* A map's whole loop is compared. */
    bool is_frame;         /* The picture is a still even if its golden is animated. */
    int64_t loop_duration; /* It is in ms. With 0, the animations decide. */
    bool updates;
    const struct overwrite_rule *overwrite_rule;
    struct report *report; /* It may be NULL. */
    struct verdicts verdicts;
};

/* Fills in the kind and the pixels of the verdict at `index`, which names the input and the golden,
 * and adds it to the report unless it passes or is an error. Threads may judge different verdicts.
 */
bool golden_judge(const struct golden_check *check, size_t index,
                  const struct scene_request *request, struct progress progress, struct error *err);
/* Adds to the report a verdict that golden_judge() has not: an error, or a golden that no map
 * claims. The golden is shown if it can be read. */
bool golden_report_unjudged(const struct golden_check *check, const struct verdict *verdict,
                            struct error *err);

/* Whether the run can tell that a picture has gone: it searches a folder, or one input can give
 * several pictures. */
bool goldens_can_be_unclaimed(const struct plan *plan);

typedef LIST(struct verdict) verdict_list;

/* This shard's goldens whose map, layer, member or frame has gone. They are files, unless `names`
 * gives the lines of a file of sums. Those of inputs and layers that the run leaves out, or cannot
 * read, are not among them, nor is a file that an input names. A golden that a broken file would
 * claim, though a search passed that over, gives an error as its verdict. Call it before any golden
 * is written, since the plan's claims hold only for the folders that it saw. */
verdict_list goldens_find_unclaimed(struct arena *arena, const struct plan *plan,
                                    const string_list *names);
