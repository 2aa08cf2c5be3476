/* The heap of a C library that takes no advice. */
#include "platform/heap.h"

void heap_prepare(void)
{
}

void heap_note_block(void *block, size_t size)
{
    (void)block;
    (void)size;
}

void heap_trim(void)
{
}
