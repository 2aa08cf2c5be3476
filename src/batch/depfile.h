/* depfile.h: make rules that name all on which each image of a plan depends: the files that it
 * came from, and those whose arrival would change it. Their size is linear in the run's. */
#pragma once

#include "batch/plan.h"

struct depfile;

/* NULL if the depfile may not be written to `path`. It borrows the plan. */
struct depfile *depfile_new(const struct plan *plan, const char *path, struct error *err);
void depfile_free(struct depfile *depfile); /* accepts NULL */

/* Call it before the session draws the shot. It notes what only loading and drawing tell. Threads
 * may call it for different shots. */
void depfile_observe(struct depfile *depfile, const struct output_job *output,
                     struct session *session);
bool depfile_write(struct depfile *depfile, struct error *err);
