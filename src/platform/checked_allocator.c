/* Sends every failed allocation to memory_exhausted(), whoever asked for it.
 *
 * Libraries cannot be left to cope: yajl crashes, and HarfBuzz and fontconfig go on without a
 * kerning table or a font, which gives a wrong picture. Most take no allocator of ours, so the
 * program's own malloc(), calloc() and realloc() stand in front of the usual ones. The handler
 * of exhaustion thus runs inside any library call, and must neither allocate nor take a lock. */
#include "platform/process.h"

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

#if defined TMRENDER_LOADS_NO_LIBRARIES && !defined __APPLE__

/* The linker of a static program is told to send each call here, and chooses these names. */
#define IN_FRONT_OF(function) void *__wrap_##function
#define find_next() true
void *next_malloc(size_t) __asm__("__real_malloc");
void *next_calloc(size_t, size_t) __asm__("__real_calloc");
void *next_realloc(void *, size_t) __asm__("__real_realloc");
IN_FRONT_OF(malloc)(size_t size);
IN_FRONT_OF(calloc)(size_t count, size_t size);
IN_FRONT_OF(realloc)(void *block, size_t size);

#else

#include <dlfcn.h>

/* A function of the program hides that of a shared C library. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it starts a declaration */
#define IN_FRONT_OF(function) __attribute__((visibility("default"))) void *function
#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static void *(*next_malloc)(size_t), *(*next_calloc)(size_t, size_t),
    *(*next_realloc)(void *, size_t);

/* Starting a thread allocates, so the first call comes before any. This is false within dlsym(),
 * which in older C libraries asks for memory but can do without. */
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

#endif

static void *checked_block(void *block, size_t size)
{
    if (!block && size)
        memory_exhausted();
    heap_note_block(block, size);
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
IN_FRONT_OF(malloc)(size_t size)
{
    return find_next() ? checked_block(next_malloc(size), size) : NULL;
}

IN_FRONT_OF(calloc)(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        memory_exhausted();
    return find_next() ? checked_block(next_calloc(count, size), total) : NULL;
}

IN_FRONT_OF(realloc)(void *block, size_t size)
{
    return find_next() ? checked_block(next_realloc(block, size), size) : NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
