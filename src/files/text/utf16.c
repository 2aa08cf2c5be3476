#include "files/text/utf16.h"

#include "platform/strings.h"

#include <stdlib.h>
#include <string.h>

size_t byte_order_mark_size(const void *data, size_t size)
{
    static const unsigned char mark[] = {0xef, 0xbb, 0xbf};
    bool has_mark = size >= sizeof mark && !memcmp(data, mark, sizeof mark);
    return has_mark ? sizeof mark : 0;
}

bool text_is_utf16(const struct bytes *start)
{
    return start->count >= 2 &&
           (!memcmp(start->items, "\xff\xfe", 2) || !memcmp(start->items, "\xfe\xff", 2));
}

bool text_convert_from_utf16(struct bytes *text)
{
    struct bytes utf8 = {0};
    LIST_RESERVE(utf8, 2 * text->count);
    bool is_valid = utf16_to_utf8(text->items, text->count, utf8.items, &utf8.count);
    free(text->items);
    *text = utf8;
    return is_valid;
}
