/* The allocator of a static program. The linker is told to send each call of malloc() here, and
 * chooses these reserved names. */
#include "platform/linking/allocator.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return checked_block(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return checked_block(__real_calloc(count, size), array_size(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return checked_block(__real_realloc(block, size), size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
