/* path.h: file names as text. Nothing here looks at a file. On every system, the parts of a
 * path have slashes between them. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* A path that a user or a map gave, with any backslashes of Windows made into slashes. */
const char *path_from_native(struct arena *arena, const char *native);
/* The length of the "/", or on Windows also the "C:/" or "//server/share/", at the start. */
size_t path_root_length(const char *path);
bool path_is_absolute(const char *path);
/* Text that is the same for all the spellings of a name that this system takes for one. Composed
 * and decomposed accents count as one everywhere, since git changes one into the other. */
const char *path_comparable(struct arena *arena, const char *path);

/* What follows each "./" at the start. */
const char *path_skip_current_folder(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);
/* What follows the last dot of the name, or "". */
const char *path_extension(const char *path);
/* `path` less the dot and extension, unless that leaves nothing but dots. */
const char *path_stem(struct arena *arena, const char *path);
/* Puts one slash between the two, unless `folder` is empty. */
char *path_join(struct arena *arena, const char *folder, const char *name);
/* What comes before the name, or "." if nothing does. */
char *path_folder(struct arena *arena, const char *path);
/* Where `reference` leads when it is written in the file `owner`. */
char *path_beside(struct arena *arena, const char *owner, const char *reference);
/* Turns each backslash into a slash. */
char *path_with_slashes(struct arena *arena, const char *path);

/* Returns "map", "tileset", "template", "world" or "project" if the extension is one that only
 * Tiled uses, and otherwise NULL. */
const char *tiled_kind_of_extension(const char *path);
/* Whether the extension is one that only Tiled uses. */
bool has_tiled_extension(const char *path);
/* Whether it is one that Tiled shares with other programs. */
bool has_generic_extension(const char *path);
/* Whether it is of either kind. */
bool may_be_tiled_file(const char *path);

/* Says which detours "folder/.." may be left out of a path. That depends on what the folder is,
 * since the ".." of a link leads elsewhere. */
struct detour_test {
    bool (*allows)(const void *context, const char *folder);
    const void *context;
};

#define ANY_DETOUR ((struct detour_test){0})

/* Leaves out each ".", each doubled slash, and each detour that `test` allows. A last slash stays.
 * If that leaves nothing of a path, it returns ".". */
char *path_normalize(struct arena *arena, const char *path, struct detour_test test);
/* Returns only the names that `path` leads through: no root, no "." or "..", and no last slash. */
const char *path_kept_inside(struct arena *arena, const char *path);
