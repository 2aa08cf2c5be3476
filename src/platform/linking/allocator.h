/* allocator.h: sends every failed allocation to memory_exhausted(), whoever asked for it.
 *
 * Libraries cannot be left to cope: yajl crashes, and HarfBuzz and fontconfig go on without a
 * kerning table or a font, which gives a wrong picture. Most take no allocator of ours, so the
 * program's own malloc(), calloc() and realloc() stand in front of the usual ones. The handler
 * of exhaustion thus runs inside any library call, and must neither allocate nor take a lock. */
#pragma once

#include "platform/heap.h"
#include "platform/process.h"

#include <stdint.h>

static inline void *checked_block(void *block, size_t size)
{
    if (!block && size)
        memory_exhausted();
    heap_note_block(block, size);
    return block;
}

static inline size_t array_size(size_t count, size_t size)
{
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}
