/* file_kind.h: what a file is, without loading it. */
#pragma once

#include "files/file_source.h"

#include <stdbool.h>

/* Returns "map", "tileset", "template" or "world", by the file's name or else its content. Any
 * other file gives NULL. */
const char *tiled_file_kind(const struct file_source *files, const char *path);
/* Whether it is empty, an LFS pointer, in a merge conflict or a dangling link, so that its content
 * does not tell what it was. */
bool file_is_placeholder(const struct file_source *files, const char *path);
/* Whether the file can be read, and is XML or JSON of any content. */
bool file_is_well_formed(const struct file_source *files, const char *path);
/* For a file that a search found and could not read as Tiled's: whether it may have been a map. It
 * is then unreadable, empty, has git's marks, or is malformed and has Tiled's words. */
bool file_may_be_broken_map(const struct file_source *files, const char *path);
/* Only the formats that can be read count. */
bool has_image_extension(const char *path);
/* Whether a file that is named as an image may really be a map. */
bool may_be_map_as_image(const struct file_source *files, const char *path);
