/* encoding.h: converts text with iconv. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Converts UTF-16 that starts with a byte order mark, up to anything invalid, at which it returns
 * false. `utf8` has room for twice `size`. */
bool utf16_to_utf8(const void *utf16, size_t size, void *utf8, size_t *utf8_size);
