#include "platform/strings.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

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

const void *find_bytes(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    if (size < wanted_size || !size)
        return NULL;
#ifdef _WIN32
    const char *end = (const char *)data + size - wanted_size + 1;
    for (const char *place = data; place < end; place++) {
        place = memchr(place, *(const unsigned char *)wanted, (size_t)(end - place));
        if (!place || !memcmp(place, wanted, wanted_size))
            return place;
    }
    return NULL;
#else
    return memmem(data, size, wanted, wanted_size);
#endif
}
