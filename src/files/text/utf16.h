/* utf16.h: text files that are not plain UTF-8, as some Windows programs save them. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>

/* The size of UTF-8's byte order mark if `data` starts with it, or else 0. */
size_t byte_order_mark_size(const void *data, size_t size);
/* Judges by the first two bytes. UTF-32 counts too, here and below. */
bool text_is_utf16(const struct bytes *start);
/* Replaces the text with its UTF-8. Returns false if it had to stop at something invalid. */
bool text_convert_from_utf16(struct bytes *text);
/* The same for any encoding that iconv knows. */
bool text_convert_from(struct bytes *text, const char *encoding, struct error *err);
