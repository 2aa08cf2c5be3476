#include "platform/encoding.h"

#include "platform/process.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>

enum { MAX_CHARACTER_SIZE = 16 };

enum conversion encoding_to_utf8(const char *encoding, const unsigned char *text, size_t size,
                                 unsigned char **utf8, size_t *utf8_size)
{
    *utf8 = NULL;
    *utf8_size = 0;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return UNKNOWN_ENCODING;
    char *in = (char *)text;
    size_t result;
    do {
        size_t room = size + size / 2 + MAX_CHARACTER_SIZE;
        unsigned char *grown = realloc(*utf8, *utf8_size + room);
        if (!grown)
            memory_exhausted();
        char *out = (char *)grown + *utf8_size;
        result = iconv(converter, &in, &size, &out, &room);
        *utf8 = grown;
        *utf8_size = (size_t)(out - (char *)grown);
    } while (result == (size_t)-1 && errno == E2BIG);
    iconv_close(converter);
    return size ? INVALID_TEXT : CONVERTED;
}
