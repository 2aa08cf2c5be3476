#include "image/deflate.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* ISA-L's level 3 is several times slower and no smaller; libdeflate's above 6 likewise gain
 * little. */
enum { ISAL_LEVEL = 2, LIBDEFLATE_LEVEL = 6, RAW_DEFLATE = -MAX_WBITS };

struct deflater {
    struct libdeflate_compressor *thorough; /* NULL unless small */
    z_stream reader;                        /* of what that gives */
    struct isal_zstream isal;
    _Alignas(16) unsigned char isal_tables[ISAL_DEF_LVL2_DEFAULT];
};

struct deflater *deflater_new(bool small)
{
    struct deflater *deflater = allocate_unset(1, sizeof *deflater);
    deflater->thorough = small ? libdeflate_alloc_compressor(LIBDEFLATE_LEVEL) : NULL;
    deflater->reader = (z_stream){0};
    if (small && (!deflater->thorough || inflateInit2(&deflater->reader, RAW_DEFLATE) != Z_OK))
        memory_exhausted();
    return deflater;
}

void deflater_free(struct deflater *deflater)
{
    if (deflater && deflater->thorough) {
        libdeflate_free_compressor(deflater->thorough);
        inflateEnd(&deflater->reader);
    }
    free(deflater);
}

size_t deflate_room(size_t size)
{
    return size + size / 8 + 1024;
}

/* libdeflate can only end a stream. This takes the mark of the end off the last block, and adds an
 * empty block to reach a whole byte. Only inflating finds the blocks, for which `piece` is room. */
static size_t reopen_stream(z_stream *reader, unsigned char *stream, size_t size,
                            unsigned char *piece, size_t piece_size)
{
    enum { UNUSED_BITS = 63, IN_LAST_BLOCK = 64, BETWEEN_BLOCKS = 128, BLOCK_HEAD_BITS = 3 };
    inflateReset(reader);
    reader->next_in = stream;
    reader->avail_in = (uInt)size;
    reader->next_out = piece;
    reader->avail_out = (uInt)piece_size;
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

/* With deflate_room() to write in, neither library can fail. */
static size_t deflate_thoroughly(struct deflater *deflater, unsigned char *piece, size_t size,
                                 bool last, unsigned char *out)
{
    size_t packed =
        libdeflate_deflate_compress(deflater->thorough, piece, size, out, deflate_room(size));
    return last ? packed : reopen_stream(&deflater->reader, out, packed, piece, size);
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
    return deflater->thorough ? deflate_thoroughly(deflater, piece, size, last, out)
                              : deflate_with_isal(deflater, piece, size, last, out);
}

size_t deflate_estimate(struct deflater *deflater, unsigned char *piece, size_t size,
                        unsigned char *scratch)
{
    return deflate_with_isal(deflater, piece, size, false, scratch);
}
