#include "platform/search.h"

#include <string.h>

const void *find_bytes(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    return size ? memmem(data, size, wanted, wanted_size) : NULL;
}
