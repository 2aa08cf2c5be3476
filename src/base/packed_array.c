#include "base/packed_array.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_LENGTH = 1024, GROUP_LENGTH = 8, WORD_BITS = 64, PAGE_WORDS = PAGE_LENGTH / WORD_BITS };

/* Which values of a page are not zero, and how many such come before each word. */
struct packed_presence {
    uint64_t words[PAGE_WORDS];
    uint16_t before[PAGE_WORDS];
};

static size_t part_in_page(size_t start, size_t count)
{
    size_t room = PAGE_LENGTH - start % PAGE_LENGTH;
    return count < room ? count : room;
}

static bool is_empty_group(const uint32_t *values)
{
    uint64_t pairs[GROUP_LENGTH / 2], bits = 0;
    memcpy(pairs, values, sizeof pairs);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        bits |= pairs[i];
    return !bits;
}

/* Moves the values that are not zero to the front of the unfinished page. */
static const struct packed_presence *drop_zeros(struct packed_array *array)
{
    struct packed_presence *presence = ARENA_NEW(&array->arena, struct packed_presence);
    uint32_t *values = array->unfinished_page;
    size_t kept = 0;
    for (size_t start = 0; start < PAGE_LENGTH; start += GROUP_LENGTH) {
        if (start % WORD_BITS == 0)
            presence->before[start / WORD_BITS] = (uint16_t)kept;
        if (is_empty_group(values + start))
            continue;
        uint64_t bits = 0;
        for (size_t i = 0; i < GROUP_LENGTH; i++) {
            uint32_t value = values[start + i];
            values[kept] = value;
            bits |= (uint64_t)(value != 0) << i;
            kept += value != 0;
        }
        presence->words[start / WORD_BITS] |= bits << start % WORD_BITS;
    }
    return presence;
}

static size_t size_to_hold(uint32_t bits)
{
    if (bits > UINT16_MAX)
        return 4;
    return bits > UINT8_MAX ? 2 : bits > 0;
}

static void finish_page(struct packed_array *array, size_t count)
{
    const uint32_t *values = array->unfinished_page;
    uint32_t bits = 0, not_zero = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= values[i];
        not_zero += values[i] != 0;
    }
    const struct packed_presence *presence = NULL;
    if (count == PAGE_LENGTH && not_zero && not_zero <= PAGE_LENGTH / 2) {
        presence = drop_zeros(array);
        count = not_zero;
    }
    size_t size = size_to_hold(bits);
    void *packed = size ? arena_allocate(&array->arena, count, size) : NULL;
    if (size == 1)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)packed)[i] = (uint8_t)values[i];
    else if (size == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)packed)[i] = (uint16_t)values[i];
    else if (size == 4)
        memcpy(packed, values, count * size);
    LIST_APPEND(array->pages, (struct packed_page){packed, size, presence});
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

static inline void read_stored(struct packed_page page, size_t offset, size_t count,
                               uint32_t *restrict out)
{
    if (page.value_size == 1)
        for (size_t i = 0; i < count; i++)
            out[i] = ((const uint8_t *)page.values)[offset + i];
    else if (page.value_size == 2)
        for (size_t i = 0; i < count; i++)
            out[i] = ((const uint16_t *)page.values)[offset + i];
    else if (page.value_size == 4)
        memcpy(out, (const uint32_t *)page.values + offset, count * sizeof *out);
    else
        memset(out, 0, count * sizeof *out);
}

/* How many values the page stores before `offset`. */
static size_t stored_before(const struct packed_presence *presence, size_t offset)
{
    uint64_t earlier =
        presence->words[offset / WORD_BITS] & ((UINT64_C(1) << offset % WORD_BITS) - 1);
    return presence->before[offset / WORD_BITS] + (size_t)__builtin_popcountll(earlier);
}

uint32_t packed_array_at(const struct packed_array *array, size_t index)
{
    struct packed_page page = array->pages.items[index / PAGE_LENGTH];
    size_t offset = index % PAGE_LENGTH;
    uint32_t value = 0;
    if (!page.presence)
        read_stored(page, offset, 1, &value);
    else if (page.presence->words[offset / WORD_BITS] >> offset % WORD_BITS & 1)
        read_stored(page, stored_before(page.presence, offset), 1, &value);
    return value;
}

static void read_among_zeros(struct packed_page page, size_t offset, size_t count, uint32_t *out)
{
    memset(out, 0, count * sizeof *out);
    size_t end = offset + count, stored = stored_before(page.presence, offset);
    for (size_t start = offset; start < end; start = (start | (WORD_BITS - 1)) + 1) {
        uint64_t bits = page.presence->words[start / WORD_BITS] >> start % WORD_BITS;
        for (; bits; bits &= bits - 1) {
            size_t place = start + (size_t)__builtin_ctzll(bits);
            if (place >= end)
                return;
            read_stored(page, stored++, 1, out + (place - offset));
        }
    }
}

void packed_array_read(const struct packed_array *array, size_t start, size_t count, uint32_t *out)
{
    while (count) {
        struct packed_page page = array->pages.items[start / PAGE_LENGTH];
        size_t part = part_in_page(start, count);
        if (page.presence)
            read_among_zeros(page, start % PAGE_LENGTH, part, out);
        else
            read_stored(page, start % PAGE_LENGTH, part, out);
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
