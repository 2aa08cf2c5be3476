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

void string_list_sort(string_list *list)
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_texts);
}

void bytes_append_text(struct bytes *bytes, const char *text)
{
    bytes_append(bytes, text, strlen(text));
}

char *bytes_into_string(struct arena *arena, struct bytes *bytes)
{
    char *text = arena_substring(arena, (const char *)bytes->items, bytes->count);
    free(bytes->items);
    *bytes = (struct bytes){0};
    return text;
}
