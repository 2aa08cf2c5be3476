/* heap.h: asks for huge pages under the C library's heap.
 * A fault on each first touch of a 4 KiB page is up to a quarter of a short run's time. All this is
 * only advice, which the system may ignore. */
#pragma once

#include <stddef.h>

/* Call it before allocating much. */
void heap_prepare(void);
/* For each new block. Large ones lie outside the heap, and need advice of their own. */
void heap_note_block(void *block, size_t size);
