#include "platform/encoding.h"

#include <iconv.h>
#include <stdint.h>

bool utf16_to_utf8(const void *utf16, size_t size, void *utf8, size_t *utf8_size)
{
    char *in = (char *)utf16, *out = utf8;
    size_t room = 2 * size;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &size, &out, &room);
        iconv_close(converter);
    }
    *utf8_size = (size_t)(out - (char *)utf8);
    return size == 0;
}
