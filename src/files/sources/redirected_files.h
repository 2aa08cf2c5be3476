/* redirected_files.h: file sources that pass each question on to another source. They borrow all
 * their arguments, and last as long as the arena. */
#pragma once

#include "files/file_source.h"

/* `files` as it looks from `folder`. Relative paths start from there, and may lead out of it. */
const struct file_source *subtree_files_new(struct arena *arena, const struct file_source *files,
                                            const char *folder);
/* `files`, but with the one file `path` taken from `donor`, which has the same name as a source. */
const struct file_source *swapped_files_new(struct arena *arena, const struct file_source *files,
                                            const char *path, const struct file_source *donor);
