/* png_in_memory.h: makes a PNG of a small bitmap, for code that can take an image only as a file.
 */
#pragma once

#include "base/memory.h"
#include "codec/decode.h"

/* The bitmap's alpha is straight. `file` starts empty, and the caller frees it whatever the
 * result. */
bool png_write_in_memory(const struct bitmap *bitmap, struct bytes *file, struct error *err);
