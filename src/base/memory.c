#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK_SIZE = 1024, MAX_BLOCK_SIZE = 256 * 1024, USUAL_TEXT_SIZE = 128 };

struct arena_cleanup {
    void (*release)(void *);
    void *data;
    struct arena_cleanup *next;
};

/* The result is never 0, since the C library may answer that with NULL. */
static size_t array_size(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > (size_t)-1 / 2)
        memory_exhausted();
    return total ? total : 1;
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(1, array_size(count, size));
    if (!block)
        memory_exhausted();
    return block;
}

void *reallocate(void *block, size_t count, size_t size)
{
    void *moved = realloc(block, array_size(count, size));
    if (!moved)
        memory_exhausted();
    return moved;
}

void *allocate_unset(size_t count, size_t size)
{
    return reallocate(NULL, count, size);
}

void *list_grow(void *items, size_t needed, size_t *capacity, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = needed + needed / 2 + 8;
    return reallocate(items, *capacity, size);
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count)
        qsort(items, count, size, compare);
}

void bytes_append(struct bytes *bytes, const void *data, size_t count)
{
    LIST_RESERVE(*bytes, count);
    if (count)
        memcpy(bytes->items + bytes->count, data, count);
    bytes->count += count;
}

void bytes_append_formatted(struct bytes *bytes, const char *format, va_list arguments)
{
    size_t needed = USUAL_TEXT_SIZE;
    for (;;) {
        LIST_RESERVE(*bytes, needed);
        size_t room = bytes->capacity - bytes->count;
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf((char *)bytes->items + bytes->count, room, format, copy);
        va_end(copy);
        if (length < 0)
            memory_exhausted();
        needed = (size_t)length + 1;
        if (needed <= room)
            break;
    }
    bytes->count += needed - 1;
}

/* Each block starts with the cleanup that frees it. */
static void *arena_add_block(struct arena *arena, size_t size)
{
    struct arena_cleanup *block = allocate(1, sizeof *block + size);
    *block = (struct arena_cleanup){free, block, arena->cleanups};
    arena->cleanups = block;
    arena->total_size += size;
    return block + 1;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t total = (array_size(count, size) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (total > arena->free_size) {
        if (arena->block_size < MAX_BLOCK_SIZE)
            arena->block_size = arena->block_size ? 2 * arena->block_size : FIRST_BLOCK_SIZE;
        if (total > arena->block_size / 4)
            return arena_add_block(arena, total);
        arena->free_space = arena_add_block(arena, arena->block_size);
        arena->free_size = arena->block_size;
    }
    void *items = arena->free_space;
    arena->free_space += total;
    arena->free_size -= total;
    return items;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    if (count)
        memcpy(copy, items, count * size);
    return copy;
}

void *arena_grow_list(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 4;
    void *grown = arena_allocate(arena, *capacity, size);
    if (count)
        memcpy(grown, items, count * size);
    return grown;
}

char *arena_substring(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_string(struct arena *arena, const char *text)
{
    return arena_substring(arena, text, strlen(text));
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    struct bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_append_formatted(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_substring(arena, (const char *)text.items, text.count);
    free(text.items);
    return copy;
}

void arena_defer(struct arena *arena, void (*release)(void *), void *data)
{
    struct arena_cleanup *cleanup = ARENA_NEW(arena, struct arena_cleanup);
    *cleanup = (struct arena_cleanup){release, data, arena->cleanups};
    arena->cleanups = cleanup;
}

static void free_child(void *arena)
{
    arena_free(arena);
}

struct arena *arena_child(struct arena *parent)
{
    struct arena *child = ARENA_NEW(parent, struct arena);
    arena_defer(parent, free_child, child);
    return child;
}

void arena_free(struct arena *arena)
{
    while (arena->cleanups) {
        struct arena_cleanup cleanup = *arena->cleanups;
        arena->cleanups = cleanup.next;
        cleanup.release(cleanup.data);
    }
    *arena = (struct arena){0};
}
