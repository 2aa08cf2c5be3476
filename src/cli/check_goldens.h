/* check_goldens.h: where the goldens of `tmrender check` are. */
#pragma once

#include "cli/plan.h"
#include "compare/verdict.h"

/* The value of --golden as the target of a plan. It is a folder, whether or not that exists yet,
 * unless it is a template or an image. */
const char *goldens_target(struct arena *arena, const char *golden);
/* Lists the images that the plan's target could have named, but does not. */
void goldens_find_unclaimed(struct arena *arena, const struct plan *plan,
                            struct verdicts *verdicts);
