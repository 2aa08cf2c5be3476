/* references.h: the extensions of Tiled's files. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Whether the extension is one that only Tiled uses. */
bool has_tiled_extension(const char *path);
/* Whether it is one that Tiled shares with other programs. */
bool has_generic_extension(const char *path);
/* Whether it is of either kind. */
bool may_be_tiled_file(const char *path);
