#include "codec/png/deflate/deflate_small.h"

#include "base/memory.h"
#include "codec/png/deflate/deflate.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* The levels above this take far longer, and gain little. */
enum { LIBDEFLATE_LEVEL = 7, RAW_DEFLATE = -MAX_WBITS };

struct small_deflater {
    struct libdeflate_compressor *compressor;
    z_stream reader; /* of what that gives */
};

struct small_deflater *small_deflater_new(void)
{
    struct small_deflater *deflater = allocate(1, sizeof *deflater);
    deflater->compressor = libdeflate_alloc_compressor(LIBDEFLATE_LEVEL);
    if (!deflater->compressor || inflateInit2(&deflater->reader, RAW_DEFLATE) != Z_OK)
        memory_exhausted();
    return deflater;
}

void small_deflater_free(struct small_deflater *deflater)
{
    if (!deflater)
        return;
    libdeflate_free_compressor(deflater->compressor);
    inflateEnd(&deflater->reader);
    free(deflater);
}

/* libdeflate can only end a stream. This takes the mark of the end off the last block, and adds an
 * empty block to reach a whole byte. Only inflating finds the blocks, for which `band` is room. */
static size_t reopen_stream(z_stream *reader, unsigned char *stream, size_t size,
                            unsigned char *band, size_t band_size)
{
    enum { UNUSED_BITS = 63, IN_LAST_BLOCK = 64, BETWEEN_BLOCKS = 128, BLOCK_HEAD_BITS = 3 };
    inflateReset(reader);
    reader->next_in = stream;
    reader->avail_in = (uInt)size;
    reader->next_out = band;
    reader->avail_out = (uInt)band_size;
    size_t last_start = 0, end = 0; /* bits */
    do {
        last_start = end;
        if (inflate(reader, Z_BLOCK) != Z_OK || !(reader->data_type & BETWEEN_BLOCKS))
            abort();
        end = 8 * reader->total_in - (size_t)(reader->data_type & UNUSED_BITS);
    } while (!(reader->data_type & IN_LAST_BLOCK));
    stream[last_start / 8] &= (unsigned char)~(1U << last_start % 8);

    static const unsigned char no_length[] = {0, 0, 0xff, 0xff};
    size_t padded = (end + BLOCK_HEAD_BITS + 7) / 8;
    stream[end / 8] &= (unsigned char)((1U << end % 8) - 1);
    stream[end / 8 + 1] = 0;
    memcpy(stream + padded, no_length, sizeof no_length);
    return padded + sizeof no_length;
}

size_t small_deflate_band(struct small_deflater *deflater, const struct band *band, bool last,
                          unsigned char *out)
{
    unsigned char *bytes = band_start(band);
    size_t size = band_size(band);
    /* With this much room it cannot fail. */
    size_t packed =
        libdeflate_deflate_compress(deflater->compressor, bytes, size, out, deflate_room(size));
    return last ? packed : reopen_stream(&deflater->reader, out, packed, bytes, size);
}
