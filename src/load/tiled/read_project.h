/* read_project.h: reads a .tiled-project file. */
#pragma once

#include "files/file_source.h"
#include "load/tree/document.h"

/* `document` has its path, model and err set. Its arena is to be freed whatever the result. */
bool project_parse(struct document *document, const struct file_source *files);
/* Reads the colours and levels of the classes. What `classes` points to lives in `arena`. */
bool read_project(struct arena *arena, const struct file_source *files, const char *path,
                  struct project_classes *classes, struct error *err);
