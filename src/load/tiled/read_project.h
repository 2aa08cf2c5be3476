/* read_project.h: the colours that a .tiled-project file gives to classes of objects. */
#pragma once

#include "base/error.h"
#include "files/file_source.h"
#include "map/map.h"

/* The colours live in `arena`. */
bool read_project(struct arena *arena, const struct file_source *files, const char *path,
                  struct class_colors *colors, struct error *err);
