#include "files/utf16.h"

#include "files/xml_library.h"

#include <libxml/encoding.h>
#include <limits.h>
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
    if (text->count > INT_MAX / 4)
        return false;
    xml_library_start();
    bool is_big_endian = !text->items[0] || text->items[0] == 0xfe;
    xmlCharEncodingHandler *converter = xmlGetCharEncodingHandler(
        is_big_endian ? XML_CHAR_ENCODING_UTF16BE : XML_CHAR_ENCODING_UTF16LE);
    xmlBuffer *utf16 = xmlBufferCreate();
    xmlBuffer *utf8 = xmlBufferCreate();
    xmlBufferAdd(utf16, text->items, (int)text->count);
    xmlCharEncInFunc(converter, utf8, utf16);
    bool is_whole = !xmlBufferLength(utf16);
    text->count = 0;
    bytes_append(text, xmlBufferContent(utf8), (size_t)xmlBufferLength(utf8));
    xmlBufferFree(utf16);
    xmlBufferFree(utf8);
    xmlCharEncCloseFunc(converter);
    return is_whole;
}
