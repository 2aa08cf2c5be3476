#include "base/packed_array.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_LENGTH = 1024 };

static size_t part_in_page(size_t start, size_t count)
{
    size_t room = PAGE_LENGTH - start % PAGE_LENGTH;
    return count < room ? count : room;
}

static void finish_page(struct packed_array *array, size_t count)
{
    const uint32_t *restrict values = array->unfinished_page;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    size_t size = bits > UINT16_MAX ? 4 : bits > UINT8_MAX ? 2 : bits > 0;
    void *packed = size ? arena_allocate(&array->arena, count, size) : NULL;
    if (size == 1)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)packed)[i] = (uint8_t)values[i];
    else if (size == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)packed)[i] = (uint16_t)values[i];
    else if (size == 4)
        memcpy(packed, values, count * size);
    LIST_APPEND(array->pages, (struct packed_page){packed, size});
}

void packed_array_append(struct packed_array *array, const uint32_t *values, size_t count)
{
    if (!array->unfinished_page)
        array->unfinished_page = allocate(PAGE_LENGTH, sizeof *values);
    while (count) {
        size_t part = part_in_page(array->count, count);
        memcpy(array->unfinished_page + array->count % PAGE_LENGTH, values, part * sizeof *values);
        array->count += part;
        values += part;
        count -= part;
        if (array->count % PAGE_LENGTH == 0)
            finish_page(array, PAGE_LENGTH);
    }
}

void packed_array_seal(struct packed_array *array)
{
    if (array->count % PAGE_LENGTH)
        finish_page(array, array->count % PAGE_LENGTH);
    free(array->unfinished_page);
    array->unfinished_page = NULL;
}

void packed_array_read(const struct packed_array *array, size_t start, size_t count,
                       uint32_t *restrict out)
{
    while (count) {
        struct packed_page page = array->pages.items[start / PAGE_LENGTH];
        size_t offset = start % PAGE_LENGTH, part = part_in_page(start, count);
        if (page.value_size == 1)
            for (size_t i = 0; i < part; i++)
                out[i] = ((const uint8_t *)page.values)[offset + i];
        else if (page.value_size == 2)
            for (size_t i = 0; i < part; i++)
                out[i] = ((const uint16_t *)page.values)[offset + i];
        else if (page.value_size == 4)
            memcpy(out, (const uint32_t *)page.values + offset, part * sizeof *out);
        else
            memset(out, 0, part * sizeof *out);
        start += part;
        out += part;
        count -= part;
    }
}

void packed_array_free(struct packed_array *array)
{
    free(array->pages.items);
    free(array->unfinished_page);
    arena_free(&array->arena);
    *array = (struct packed_array){0};
}
