/* read_project.h: the colours and levels that a .tiled-project file gives to classes. */
#pragma once

#include "base/error.h"
#include "files/file_source.h"
#include "map/map.h"

/* What `classes` points to lives in `arena`. */
bool read_project(struct arena *arena, const struct file_source *files, const char *path,
                  struct project_classes *classes, struct error *err);
