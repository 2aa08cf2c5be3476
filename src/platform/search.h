/* search.h: finds bytes among bytes, which standard C cannot do quickly. */
#pragma once

#include <stddef.h>

/* The first place where `wanted` lies within `data`, or NULL. */
const void *find_bytes(const void *data, size_t size, const void *wanted, size_t wanted_size);
