#include "image/deflate.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <zlib.h>

/* ISA-L's level 3 is several times slower and no smaller; zlib's 9 likewise gains little. */
enum { ISAL_LEVEL = 2, ZLIB_LEVEL = 7, RAW_DEFLATE = -MAX_WBITS };

struct deflater {
    bool small;
    z_stream zlib;
    struct isal_zstream isal;
    _Alignas(16) unsigned char isal_tables[ISAL_DEF_LVL2_DEFAULT];
};

struct deflater *deflater_new(bool small)
{
    struct deflater *deflater = allocate(1, sizeof *deflater);
    deflater->small = small;
    if (small && deflateInit2(&deflater->zlib, ZLIB_LEVEL, Z_DEFLATED, RAW_DEFLATE, MAX_MEM_LEVEL,
                              Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    return deflater;
}

void deflater_free(struct deflater *deflater)
{
    if (deflater && deflater->small)
        deflateEnd(&deflater->zlib);
    free(deflater);
}

size_t deflate_room(size_t size)
{
    return size + size / 8 + 1024;
}

/* With deflate_room() to write in, neither library can fail. */
size_t deflate_piece(struct deflater *deflater, unsigned char *piece, size_t size, bool last,
                     unsigned char *out)
{
    if (deflater->small) {
        z_stream *stream = &deflater->zlib;
        deflateReset(stream);
        stream->next_in = piece;
        stream->avail_in = (uInt)size;
        stream->next_out = out;
        stream->avail_out = (uInt)deflate_room(size);
        if (deflate(stream, last ? Z_FINISH : Z_SYNC_FLUSH) < 0 || !stream->avail_out)
            abort();
        return stream->total_out;
    }
    struct isal_zstream *stream = &deflater->isal;
    isal_deflate_stateless_init(stream);
    stream->level = ISAL_LEVEL;
    stream->level_buf = deflater->isal_tables;
    stream->level_buf_size = sizeof deflater->isal_tables;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = piece;
    stream->avail_in = (uint32_t)size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)deflate_room(size);
    if (isal_deflate_stateless(stream) != COMP_OK)
        abort();
    return stream->total_out;
}
