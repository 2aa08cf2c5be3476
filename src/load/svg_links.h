/* svg_links.h: the images that an SVG links count among the files that a map names. */
#pragma once

#include "load/loader.h"

/* If `path` is named as an SVG, makes those images known to the loader. Loaders with the same
 * `cache` read each SVG once between them. */
void remember_svg_links(struct loader *loader, struct shared_cache *cache, const char *path);
