#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool texts_differ(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) != 0 : a != b;
}

int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool string_list_has(string_list list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (!strcmp(list.items[i], text))
            return true;
    return false;
}

void bytes_append_text(struct bytes *bytes, const char *text)
{
    bytes_append(bytes, text, strlen(text));
}

void bytes_drop_each(struct bytes *bytes, unsigned char byte)
{
    size_t kept = 0;
    for (size_t i = 0; i < bytes->count; i++)
        if (bytes->items[i] != byte)
            bytes->items[kept++] = bytes->items[i];
    bytes->count = kept;
    LIST_RESERVE(*bytes, 1);
    bytes->items[kept] = 0;
}

char *bytes_into_string(struct arena *arena, struct bytes *bytes)
{
    char *text = arena_substring(arena, (const char *)bytes->items, bytes->count);
    free(bytes->items);
    *bytes = (struct bytes){0};
    return text;
}
