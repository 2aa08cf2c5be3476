/* strings.h: work on bytes that standard C cannot do, or cannot do quickly. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The first place where `wanted`, which is not empty, lies within `data`, or NULL. */
const void *find_bytes(const void *data, size_t size, const void *wanted, size_t wanted_size);
/* Converts UTF-16 that starts with a byte order mark, up to anything invalid, at which it returns
 * false. `utf8` has room for twice `size`. */
bool utf16_to_utf8(const void *utf16, size_t size, void *utf8, size_t *utf8_size);
