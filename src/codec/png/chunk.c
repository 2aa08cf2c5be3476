#include "codec/png/chunk.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>

enum { AT_TYPE = 4, TYPE_SIZE = 4 };

bool png_chunk_find(const unsigned char *file, size_t size, size_t offset, struct png_chunk *chunk)
{
    if (offset + PNG_CHUNK_FRAME_SIZE > size)
        return false;
    chunk->size = png_get_uint_32(file + offset);
    chunk->type = file + offset + AT_TYPE;
    chunk->data = file + offset + PNG_CHUNK_HEAD_SIZE;
    return chunk->size <= size - offset - PNG_CHUNK_FRAME_SIZE;
}

bool png_chunk_is(struct png_chunk chunk, const char type[4])
{
    return !memcmp(chunk.type, type, TYPE_SIZE);
}

bool png_chunk_has_right_sum(struct png_chunk chunk)
{
    uint32_t sum = libdeflate_crc32(0, chunk.type, TYPE_SIZE + chunk.size);
    return sum == png_get_uint_32(chunk.data + chunk.size);
}

void png_chunk_frame(unsigned char *start, const char type[4], size_t size)
{
    png_save_uint_32(start, (uint32_t)size);
    memcpy(start + AT_TYPE, type, TYPE_SIZE);
    uint32_t sum = libdeflate_crc32(0, start + AT_TYPE, TYPE_SIZE + size);
    png_save_uint_32(start + PNG_CHUNK_HEAD_SIZE + size, sum);
}

void png_chunk_append(struct bytes *file, const char type[4], const void *data, size_t size)
{
    LIST_RESERVE(*file, size + PNG_CHUNK_FRAME_SIZE);
    memcpy(file->items + file->count + PNG_CHUNK_HEAD_SIZE, data, size);
    png_chunk_frame(file->items + file->count, type, size);
    file->count += size + PNG_CHUNK_FRAME_SIZE;
}
