/* memory.h: allocation that cannot fail, growing lists, and arenas.
 * Sizes that come from a file are checked against the limits before they get here, so running
 * out of memory is the machine's failure and ends the process. */
#pragma once

#include "platform/process.h"
#include "platform/traits.h"

#include <stdarg.h>
#include <stddef.h>

#define RETURNS_BLOCK __attribute__((returns_nonnull))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns a zeroed array, to be released with free(). */
RETURNS_BLOCK void *allocate(size_t count, size_t size);
/* This one does not zero it, so the unused part of a large buffer costs nothing. */
RETURNS_BLOCK void *allocate_unset(size_t count, size_t size);
/* Resizes an array; added items are not zeroed. */
RETURNS_BLOCK void *reallocate(void *block, size_t count, size_t size);

/* A growing array. It starts zeroed, and its owner frees `items`. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */      \
        size_t count, capacity;                                                                    \
    }
#define LIST_RESERVE(list, extra)                                                                  \
    ((list).items = list_grow((list).items, (list).count + (extra), &(list).capacity,              \
                              sizeof(__typeof__((list).items[0]))))
#define LIST_APPEND(list, ...) (LIST_RESERVE(list, 1), (list).items[(list).count++] = (__VA_ARGS__))
#define LIST_SORT(list, compare)                                                                   \
    list_sort((void *)(list).items, (list).count, sizeof(__typeof__((list).items[0])), (compare))

RETURNS_BLOCK void *list_grow(void *items, size_t needed, size_t *capacity, size_t size);
/* This is qsort(), but `items` may be NULL if there are none. */
void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

typedef LIST(const char *) string_list;

struct bytes {
    unsigned char *items;
    size_t count, capacity;
};

void bytes_append(struct bytes *bytes, const void *data, size_t count);
/* Appends text as printf() would give it, without its NUL. */
void bytes_append_formatted(struct bytes *bytes, const char *format, va_list arguments)
    __attribute__((format(PRINTF_DIALECT, 2, 0)));

/* Many allocations with one lifetime. It starts zeroed and belongs to one thread. */
struct arena {
    unsigned char *free_space;
    size_t free_size, block_size;
    size_t total_size; /* of its blocks */
    struct arena_cleanup *cleanups;
};

/* Returns a zeroed array, aligned for any type that we use. */
RETURNS_BLOCK void *arena_allocate(struct arena *arena, size_t count, size_t size);
RETURNS_BLOCK void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
/* Copies `length` bytes, and puts a NUL after them. */
RETURNS_BLOCK char *arena_substring(struct arena *arena, const char *text, size_t length);
RETURNS_BLOCK char *arena_string(struct arena *arena, const char *text);
RETURNS_BLOCK char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(PRINTF_DIALECT, 2, 3)));
/* Has arena_free() call `release(data)`, latest first and while earlier allocations are valid. */
void arena_defer(struct arena *arena, void (*release)(void *), void *data);
/* Returns an empty arena that is freed with `parent`, but that another thread may use. */
RETURNS_BLOCK struct arena *arena_child(struct arena *parent);
/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);

/* LIST_APPEND() for a short list whose items belong to an arena. */
#define ARENA_APPEND(arena, list, ...)                                                             \
    ((list).items = arena_grow_list((arena), (list).items, (list).count, &(list).capacity,         \
                                    sizeof(__typeof__((list).items[0]))),                          \
     (list).items[(list).count++] = (__VA_ARGS__))

RETURNS_BLOCK void *arena_grow_list(struct arena *arena, void *items, size_t count,
                                    size_t *capacity, size_t size);

#define ARENA_NEW(arena, type) ((type *)arena_allocate((arena), 1, sizeof(type)))
