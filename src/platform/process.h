/* process.h: the start and end of the process, its heap, its processors and its clock. */
#pragma once

#include <stddef.h>

/* Call this first. It tunes the heap, and has fatal signals remove the temporary files. A closed
 * pipe or a limit on file size becomes a failed write. */
void process_prepare(void);
/* Removes the temporary files and ends the process. It takes no lock and no memory. */
_Noreturn void process_exit_at_once(int status);

/* `handler` is called when memory runs out, on any thread and inside any library. It must not
 * return, allocate or take a lock. */
void process_on_lack_of_memory(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* These give advice on the heap, which only Linux takes. */
#ifdef __linux__
void heap_prepare(void);
/* Call this for each new block. Large ones lie outside the heap, and need advice of their own. */
void heap_note_block(void *block, size_t size);
/* Gives the heap's unused pages back to the system. A process that goes on for long calls this
 * when it comes to rest, or it would keep every page that any of its work had touched. */
void heap_trim(void);
#else
#define heap_prepare() ((void)0)
#define heap_note_block(block, size) ((void)0)
#define heap_trim() ((void)0)
#endif

/* The number of threads that can run at once, given the processors that the process may use and
 * any container's quota. It is at least 1. The first call must come before any thread starts. */
int available_processors(void);

/* Seconds since some fixed moment. */
double process_clock(void);
