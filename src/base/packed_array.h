/* packed_array.h: a long array of small numbers, written once and then read from any thread.
 * Each page takes 0, 1, 2 or 4 bytes a value, as its largest value needs, and a page that is
 * mostly zeros keeps only the rest. It starts zeroed. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

struct packed_page {
    const void *values;
    size_t value_size;
    const struct packed_presence *presence; /* It is NULL if zeros are stored too. */
};

struct packed_array {
    size_t count;
    LIST(struct packed_page) pages;
    uint32_t *unfinished_page;
    struct arena arena;
};

void packed_array_append(struct packed_array *array, const uint32_t *values, size_t count);
/* Ends the writing. Call it once, before reading. */
void packed_array_seal(struct packed_array *array);
void packed_array_read(const struct packed_array *array, size_t start, size_t count, uint32_t *out);
uint32_t packed_array_at(const struct packed_array *array, size_t index);
void packed_array_free(struct packed_array *array);
