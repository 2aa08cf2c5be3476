/* check_outputs.h: the report and the JUnit file of `tmrender check`. Each function does nothing
 * about an output that was not asked for.
 *
 * The report's images have a folder of their own, which a note marks as tmrender's. Only there,
 * and only under the names that reports use, are images replaced and removed. */
#pragma once

#include "batch/plan.h"
#include "review/report/verdict.h"

/* Before the work: fails if either would destroy something. */
bool check_outputs_prepare(const struct plan *plan, struct error *err);
/* The report's images of one verdict. The comparison has no side before if there is no golden. */
bool check_outputs_add_images(const struct plan *plan, const struct verdicts *verdicts,
                              size_t index, struct comparison comparison,
                              const cluster_list *clusters, struct error *err);
/* Writes both, and removes the images of earlier reports. */
bool check_outputs_finish(const struct plan *plan, const struct verdicts *verdicts,
                          struct error *err);
