/* depfile.h: make rules that name all on which each image of a plan depends: the files that it
 * came from, and those whose arrival would change it. Their size is linear in the run's. Any name
 * stays a name, whatever it holds. */
#pragma once

#include "batch/plan.h"

struct depfile;

/* Borrows the plan, which must list its sources. It lasts as long as `arena`. Returns NULL if the
 * depfile may not be written to `path`. */
struct depfile *depfile_new(struct arena *arena, const struct plan *plan, const char *path,
                            struct error *err);

/* Notes what only loading tells of an output, and returns the observer that its scenes are to tell
 * of their fonts. Threads may call it for different outputs. */
struct path_observer depfile_observe(struct depfile *depfile, const struct output_job *output,
                                     const struct scene_request *request);
bool depfile_write(struct depfile *depfile, struct error *err);
