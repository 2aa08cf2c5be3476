/* subtree_files.h: a file source as it looks from one of its folders. */
#pragma once

#include "files/file_source.h"

/* Relative paths start from `folder`, and may lead out of it. It borrows `files` and `folder`. */
const struct file_source *subtree_files_new(struct arena *arena, const struct file_source *files,
                                            const char *folder);
