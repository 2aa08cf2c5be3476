/* neighbors.h: which files are named by the Tiled files of some folders, or by the tilesets,
 * templates and maps that those lead to. Nothing is read until the first question, and then each
 * file is read once. One thread adds; after that any number may ask. */
#pragma once

#include "base/memory.h"
#include "files/file_source.h"

struct neighbors;

/* It lives as long as `arena`. Inputs are in `files`, and one that `is_image` is not searched. */
struct neighbors *neighbors_new(struct arena *arena, const struct file_source *files,
                                file_test is_image);
/* The file and the Tiled files beside it count for every question. It is borrowed. */
void neighbors_add_input(struct neighbors *neighbors, const char *path);
/* Records that `user` names `path`, where no search of the disk would show it. Both are copied. */
void neighbors_add_reference(struct neighbors *neighbors, const char *path, const char *user);
/* Returns a Tiled file that names the existing file at `path`, or NULL. Those beside it count. */
const char *neighbors_find_user(struct neighbors *neighbors, const char *path);
