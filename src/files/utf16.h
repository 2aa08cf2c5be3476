/* utf16.h: text files as some Windows programs save them. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* The length of the byte order mark that a UTF-8 string starts with, or 0. */
size_t text_mark_length(const char *text);
/* Judges by the first two bytes. */
bool text_is_utf16(const struct bytes *start);
/* Replaces the text with its UTF-8. Returns false if it had to stop at something invalid. */
bool text_convert_from_utf16(struct bytes *text);
