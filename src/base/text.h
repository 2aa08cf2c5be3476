/* text.h: compares strings byte by byte, and builds them in `struct bytes`. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

static inline bool text_starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* Either may be NULL, which equals only NULL. */
bool texts_differ(const char *a, const char *b);
/* For qsort() on an array of strings. */
int compare_texts(const void *left, const void *right);
bool string_list_has(string_list list, const char *text);

/* Appends text without its NUL. */
void bytes_append_text(struct bytes *bytes, const char *text);
/* Takes out each `byte`, and puts a NUL after the rest. */
void bytes_drop_each(struct bytes *bytes, unsigned char byte);
/* Returns the bytes as a string in the arena, and frees them. */
char *bytes_into_string(struct arena *arena, struct bytes *bytes);
