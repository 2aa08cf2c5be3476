#include "files/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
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
    enum { MAX_CHARACTER_SIZE = 16 };
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        text->count = 0;
        return FAIL(err, "the encoding '%s' is unknown; save the file as UTF-8", encoding);
    }
    struct bytes utf8 = {0};
    char *in = (char *)text->items;
    size_t in_left = text->count, result;
    do {
        LIST_RESERVE(utf8, in_left + MAX_CHARACTER_SIZE);
        char *out = (char *)utf8.items + utf8.count;
        size_t out_left = utf8.capacity - utf8.count;
        result = iconv(converter, &in, &in_left, &out, &out_left);
        utf8.count = utf8.capacity - out_left;
    } while (result == (size_t)-1 && errno == E2BIG);
    iconv_close(converter);
    free(text->items);
    *text = utf8;
    return !in_left || FAIL(err, "the text is not valid %s", encoding);
}
