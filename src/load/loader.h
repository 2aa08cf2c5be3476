/* loader.h: reads maps and worlds, with their tilesets and templates, into the model.
 * Each file is read once. Images are only named here. A loader belongs to one thread. */
#pragma once

#include "base/error.h"
#include "map/map.h"

struct loader;

/* With `allow_missing`, a world's unreadable maps are left out with a warning. */
struct loader *loader_new(bool allow_missing, warning_sink warnings);
/* Frees all that was loaded. */
void loader_free(struct loader *loader);

/* The map or world that the user named, which may be a pipe. NULL on failure. */
const struct world *loader_read_input(struct loader *loader, const char *path, struct error *err);
/* A map that another file names. NULL on failure. */
const struct map *loader_read_map(struct loader *loader, const char *path, struct error *err);

/* Whether `path` is a file that was read, or one that such a file names, even if it is missing. */
bool loader_knows_file(const struct loader *loader, const char *path);
size_t loader_known_file_count(const struct loader *loader);
/* "map", "tileset", "template" or "world", by the file's name or else its content; or NULL. */
const char *tiled_file_kind(const char *path);
