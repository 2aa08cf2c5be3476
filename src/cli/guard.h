/* guard.h: the files that a run must not write: those that it reads or that its inputs name, and
 * any of Tiled's own. One thread adds; after that any number may ask. */
#pragma once

#include "load/loader.h"

struct guard;

struct guard *guard_new(struct arena *arena);
/* `user` is the input to name in a refusal. */
void guard_add_file(struct guard *guard, const char *path, const char *user);
/* All the loader's known files. */
void guard_add_loaded(struct guard *guard, const struct loader *loader, const char *user);

/* Fails if writing `path` would destroy something, or if it is a folder. A stream is allowed. */
bool guard_allows(const struct guard *guard, const char *path, struct error *err);
/* The same for a file that is meant to be one of Tiled's, such as a generated map. */
bool guard_spares_inputs(const struct guard *guard, const char *path, struct error *err);
/* The same as guard_allows() for a side output such as index.html, which may only replace one that
 * is empty or has `signature` in its first kilobyte. */
bool guard_allows_side_file(const struct guard *guard, const char *path, const char *signature,
                            struct error *err);
