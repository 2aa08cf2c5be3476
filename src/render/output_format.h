/* output_format.h: which of the codec table's formats an output is written in. */
#pragma once

#include "base/memory.h"
#include "codec/format.h"

/* The formats that can be written, in lower case, in a NULL-terminated list. */
const char *const *output_format_names(struct arena *arena);
/* Sets the format by the extension of `path`, and leaves it as it is if that is unknown. Fails
 * if the extension is that of a format that we do not write. */
bool output_format_of_path(const char *path, enum image_format *format, struct error *err);
