/* process.h: the start and end of the process, and its clock. */
#pragma once

/* Call this first. It tunes the heap, and has fatal signals remove the temporary files. A closed
 * pipe or a limit on file size becomes a failed write. */
void process_prepare(void);
/* Removes the temporary files and ends the process. It takes no lock and no memory. */
_Noreturn void process_exit_at_once(int status);

/* `handler` is called when memory runs out, on any thread and inside any library. It must not
 * return, allocate or take a lock. */
void process_on_lack_of_memory(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Seconds since some fixed moment. */
double process_clock(void);
