/* references.h: the files that a map, tileset, template or world names. They are found without
 * parsing the file's structure, so a merge conflict or other damage hides none of them. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct references {
    bool is_tiled_file; /* by its extension, or by words that only Tiled's files have */
    bool is_svg;        /* by its content */
    /* As they are written, less any escapes. A name may come more than once. */
    LIST(const char *) names;
};

/* Whether the extension is one that only Tiled uses. */
bool has_tiled_extension(const char *path);
/* Whether it is one that Tiled shares with other programs. */
bool has_generic_extension(const char *path);
/* Whether it is of either kind. */
bool may_be_tiled_file(const char *path);

/* Reads XML or JSON of any size. A file that cannot be read names nothing. The names are in
 * `arena`. */
struct references references_read(struct arena *arena, const char *path);
