#include "base/text_buffer.h"

#include <stdlib.h>
#include <string.h>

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
