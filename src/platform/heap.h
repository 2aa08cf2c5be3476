/* heap.h: tunes the C library's heap.
 * A fault on each first touch of a 4 KiB page is up to a quarter of a short run's time, so the heap
 * asks for huge pages. All this is only advice, which the system may ignore. */
#pragma once

#include <stddef.h>

/* Call this before allocating much. */
void heap_prepare(void);
/* Call this for each new block. Large ones lie outside the heap, and need advice of their own. */
void heap_note_block(void *block, size_t size);
/* Gives the heap's unused pages back to the system. A process that goes on for long calls this
 * when it comes to rest, or it would keep every page that any of its work had touched. */
void heap_trim(void);
