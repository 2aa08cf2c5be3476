/* references.h: the extensions of Tiled's files. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Returns "map", "tileset", "template", "world" or "project" if the extension is one that only
 * Tiled uses, and otherwise NULL. */
const char *tiled_kind_of_extension(const char *path);
/* Whether the extension is one that only Tiled uses. */
bool has_tiled_extension(const char *path);
/* Whether it is one that Tiled shares with other programs. */
bool has_generic_extension(const char *path);
/* Whether it is of either kind. */
bool may_be_tiled_file(const char *path);
