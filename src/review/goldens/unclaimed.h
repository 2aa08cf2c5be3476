/* unclaimed.h: finds the goldens that no map of a plan claims. */
#pragma once

#include "batch/plan.h"
#include "review/report/verdict.h"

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
