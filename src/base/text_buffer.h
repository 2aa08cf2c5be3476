/* text_buffer.h: builds a string in `struct bytes`, one piece at a time. */
#pragma once

#include "base/memory.h"

/* Appends text without its NUL. */
void bytes_append_text(struct bytes *bytes, const char *text);
/* Returns the bytes as a string in the arena, and frees them. */
char *bytes_into_string(struct arena *arena, struct bytes *bytes);
