/* project_search.h: finds out whether any Tiled file of a project uses an image.
 *
 * An image's project is the nearest folder above it that has .git or a .tiled-project; else the
 * current folder, if the image is below that; else the image's own folder. A project is read once,
 * at the first question about it. Any thread may ask. */
#pragma once

#include "files/file_source.h"

struct project_search;

/* It lives as long as `arena`. A Tiled file that `files` allows is read through that source. */
struct project_search *project_search_new(struct arena *arena, const struct file_source *files);
/* Fails if a Tiled file uses the image at `path`, or if the project is too large to tell. */
bool project_search_finds_unused(struct project_search *search, const char *path,
                                 struct error *err);
