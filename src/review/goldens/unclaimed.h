/* unclaimed.h: where a plan's goldens are, and which of those on the disk no map claims. */
#pragma once

#include "batch/plan.h"

/* Makes the place that the user named into the target of a plan. It is a folder, whether or not
 * that exists yet, unless it is a template or an image. */
const char *goldens_target(struct arena *arena, const char *golden);
/* Whether the run can tell that a picture has gone: it searches a folder, or one input can give
 * several pictures. */
bool goldens_can_be_unclaimed(const struct plan *plan);

struct unclaimed_golden {
    const char *path;
    /* It is NULL unless a search passed over a broken file that would claim the golden. */
    const struct input_file *broken_file;
};

typedef LIST(struct unclaimed_golden) unclaimed_list;

/* This shard's goldens whose map, layer, member or frame has gone. They are files, unless `names`
 * gives the lines of a file of sums. Those of inputs and layers that the run leaves out, or cannot
 * read, are not among them, nor is a file that an input names. Call it before any golden is
 * written, since the plan's claims hold only for the folders that it saw. */
unclaimed_list goldens_find_unclaimed(struct arena *arena, const struct plan *plan,
                                      const string_list *names);
