/* What happens when memory runs out, and the tuning of the C library's heap. */
#include "platform/process.h"

#include <stdlib.h>

static void (*lack_of_memory_handler)(void);

void process_on_lack_of_memory(void (*handler)(void))
{
    lack_of_memory_handler = handler;
}

_Noreturn void memory_exhausted(void)
{
    if (lack_of_memory_handler)
        lack_of_memory_handler();
    abort();
}

/* A fault on each first touch of a 4 KiB page is up to a quarter of a short run's time, so the heap
 * asks for huge pages. */
#ifdef __linux__

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 * 1024 * 1024,
    LARGE_BLOCK = 2 * HUGE_PAGE,
    HEAP_STEP = 8 * HUGE_PAGE,
    /* A static program starts with a heap, which has a little over 128 KiB to spare. */
    FIRST_HEAP_SIZE = 160 * 1024,
    FEW_PROCESSORS = 4,
};

void heap_note_block(void *block, size_t size)
{
    if (size < LARGE_BLOCK)
        return;
    /* Advice on a part would split the block's mapping, which realloc() could then not move. */
    size_t before = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
}

void heap_prepare(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    /* Many threads would queue for one heap, so they keep their own. */
    if (available_processors() <= FEW_PROCESSORS)
        mallopt(M_ARENA_MAX, 1);
    /* This block makes the heap grow, and then fills the way to the first huge page. */
    static char *volatile filler;
    filler = malloc(FIRST_HEAP_SIZE);
    size_t way = -(uintptr_t)filler % HUGE_PAGE;
    madvise(filler + way, HEAP_STEP, MADV_HUGEPAGE);
    char *shrunk = way ? realloc(filler, way) : NULL;
    if (shrunk)
        filler = shrunk;
}

void heap_trim(void)
{
    malloc_trim(0);
}

#endif
