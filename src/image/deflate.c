#include "image/deflate.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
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
static size_t deflate_with_zlib(z_stream *stream, unsigned char *piece, size_t size, bool last,
                                unsigned char *out)
{
    deflateReset(stream);
    stream->next_in = piece;
    stream->avail_in = (uInt)size;
    stream->next_out = out;
    stream->avail_out = (uInt)deflate_room(size);
    if (deflate(stream, last ? Z_FINISH : Z_SYNC_FLUSH) < 0 || !stream->avail_out)
        abort();
    return stream->total_out;
}

/* When ISA-L 2.30 starts with no history, the address of its own state leaks into its hash table,
 * and now and then into its output. So the first byte goes in a stored block and is the history. */
static size_t deflate_with_isal(struct deflater *deflater, unsigned char *piece, size_t size,
                                bool last, unsigned char *out)
{
    const unsigned char stored_block[] = {0, 1, 0, 0xfe, 0xff, piece[0]};
    memcpy(out, stored_block, sizeof stored_block);
    struct isal_zstream *stream = &deflater->isal;
    isal_deflate_init(stream);
    stream->level = ISAL_LEVEL;
    stream->level_buf = deflater->isal_tables;
    stream->level_buf_size = sizeof deflater->isal_tables;
    stream->flush = last ? NO_FLUSH : SYNC_FLUSH;
    stream->end_of_stream = last;
    isal_deflate_set_dict(stream, piece, 1);
    stream->next_in = piece + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = out + sizeof stored_block;
    stream->avail_out = (uint32_t)(deflate_room(size) - sizeof stored_block);
    if (isal_deflate(stream) != COMP_OK || stream->avail_in || !stream->avail_out)
        abort();
    return sizeof stored_block + stream->total_out;
}

size_t deflate_piece(struct deflater *deflater, unsigned char *piece, size_t size, bool last,
                     unsigned char *out)
{
    return deflater->small ? deflate_with_zlib(&deflater->zlib, piece, size, last, out)
                           : deflate_with_isal(deflater, piece, size, last, out);
}
