#include "base/gzip.h"

#include <libdeflate.h>

bool is_gzip(const unsigned char *data, size_t size)
{
    return size > 1 && data[0] == 0x1f && data[1] == 0x8b;
}

enum gzip_result gzip_inflate(const unsigned char *data, size_t size, size_t limit,
                              struct bytes *inflated)
{
    inflated->items = allocate_unset(limit, 1);
    inflated->capacity = limit;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    enum libdeflate_result result =
        libdeflate_gzip_decompress(inflater, data, size, inflated->items, limit, &inflated->count);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS)
        return GZIP_INFLATED;
    return result == LIBDEFLATE_INSUFFICIENT_SPACE ? GZIP_TOO_LARGE : GZIP_DAMAGED;
}
