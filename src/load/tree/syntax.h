/* syntax.h: tells another program's file from one that is broken for every program. */
#pragma once

#include "files/file_source.h"

#include <stdbool.h>

/* Whether the file can be read, and is XML or JSON of any content. */
bool file_is_well_formed(const struct file_source *files, const char *path);
