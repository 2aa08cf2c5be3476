/* utf16.h: text files that start with a byte order mark, as some Windows programs save them. This
 * is for all text but XML, whose encodings libxml2 handles. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* The size of UTF-8's byte order mark if `data` starts with it, or else 0. */
size_t byte_order_mark_size(const void *data, size_t size);
/* Whether it starts with UTF-16's byte order mark. */
bool text_is_utf16(const struct bytes *start);
/* Replaces such a text with its UTF-8. Returns false if it had to stop at something invalid. */
bool text_convert_from_utf16(struct bytes *text);
