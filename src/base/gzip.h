/* gzip.h: files that are compressed whole, as an SVG may be. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

enum gzip_result { GZIP_INFLATED, GZIP_TOO_LARGE, GZIP_DAMAGED };

bool is_gzip(const unsigned char *data, size_t size);
/* Fills `inflated`, which is empty, with at most `limit` bytes. The caller frees it, whatever the
 * result. */
enum gzip_result gzip_inflate(const unsigned char *data, size_t size, size_t limit,
                              struct bytes *inflated);
