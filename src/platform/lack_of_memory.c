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
