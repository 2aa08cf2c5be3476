#include "platform/search.h"

#include <string.h>

const void *find_bytes(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    if (!size || size < wanted_size)
        return NULL;
    if (!wanted_size)
        return data;
    const char *end = (const char *)data + size - wanted_size + 1;
    for (const char *place = data; place < end; place++) {
        place = memchr(place, *(const unsigned char *)wanted, (size_t)(end - place));
        if (!place || !memcmp(place, wanted, wanted_size))
            return place;
    }
    return NULL;
}
