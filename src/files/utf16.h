/* utf16.h: text files as some Windows programs save them. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* The size of UTF-8's byte order mark if `data` starts with it, or else 0. */
size_t byte_order_mark_size(const void *data, size_t size);
/* Judges by the first two bytes. */
bool text_is_utf16(const struct bytes *start);
/* Replaces the text with its UTF-8. Returns false if it had to stop at something invalid. */
bool text_convert_from_utf16(struct bytes *text);
