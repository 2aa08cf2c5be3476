/* The allocator of a program whose C library is shared. Its malloc() hides the library's own. */
#include "platform/linking/allocator.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

/* Sanitizers must come first, and they end the process themselves. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define SANITIZED
#endif
#endif

#ifndef SANITIZED

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static void *(*next_malloc)(size_t), *(*next_calloc)(size_t, size_t),
    *(*next_realloc)(void *, size_t);

/* Starting a thread allocates, so the first call comes before any. False within dlsym(), which
 * in older C libraries asks for memory but can do without. */
static bool find_next(void)
{
    static volatile bool started;
    if (!started) {
        started = true;
        next_malloc = NEXT(malloc);
        next_calloc = NEXT(calloc);
        next_realloc = NEXT(realloc);
    }
    return next_realloc;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
EXPORTED void *malloc(size_t size)
{
    return find_next() ? checked_block(next_malloc(size), size) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return find_next() ? checked_block(next_calloc(count, size), array_size(count, size)) : NULL;
}

EXPORTED void *realloc(void *block, size_t size)
{
    return find_next() ? checked_block(next_realloc(block, size), size) : NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
