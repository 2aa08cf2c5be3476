#include "files/text/utf16.h"

#include "platform/encoding.h"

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
    return start->count > 1 && (start->items[0] >= 0xfe || !start->items[0] || !start->items[1]);
}

bool text_convert_from_utf16(struct bytes *text)
{
    static const char *const encodings[2][2] = {{"UTF-16LE", "UTF-16BE"}, {"UTF-32LE", "UTF-32BE"}};
    const unsigned char *start = text->items;
    bool is_big_endian = !start[0] || start[0] == 0xfe;
    size_t high_half = is_big_endian ? 0 : 2;
    bool is_utf32 = text->count >= 4 && !start[high_half] && !start[high_half + 1];
    struct error ignored;
    return text_convert_from(text, encodings[is_utf32][is_big_endian], &ignored);
}

bool text_convert_from(struct bytes *text, const char *encoding, struct error *err)
{
    struct bytes utf8 = {0};
    enum conversion result =
        encoding_to_utf8(encoding, text->items, text->count, &utf8.items, &utf8.count);
    utf8.capacity = utf8.count;
    LIST_RESERVE(utf8, 0);
    free(text->items);
    *text = utf8;
    if (result == UNKNOWN_ENCODING)
        return FAIL(err, "the encoding '%s' is unknown; save the file as UTF-8", encoding);
    return result == CONVERTED || FAIL(err, "the text is not valid %s", encoding);
}
