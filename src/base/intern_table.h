/* intern_table.h: gives distinct integers the numbers 0, 1, 2... in the order in which they come.
 * It starts zeroed. Any number of threads may look up while none adds. */
#pragma once

#include "base/digest.h"
#include "base/memory.h"

#include <stdint.h>

#define NOT_INTERNED UINT32_MAX

struct intern_table {
    LIST(uint64_t) keys; /* by number */
    uint32_t *slots;     /* open addressing; a key's number, or NOT_INTERNED */
    size_t slot_mask;
};

static inline size_t intern_table_slot(const struct intern_table *table, uint64_t key)
{
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & table->slot_mask;
    while (table->slots[slot] != NOT_INTERNED && table->keys.items[table->slots[slot]] != key)
        slot = (slot + 1) & table->slot_mask;
    return slot;
}

static inline uint32_t intern_table_find(const struct intern_table *table, uint64_t key)
{
    return table->slots ? table->slots[intern_table_slot(table, key)] : NOT_INTERNED;
}

/* `key` must be new. */
uint32_t intern_table_add(struct intern_table *table, uint64_t key);

/* The number of `key`, which is added if new. */
static inline uint32_t intern_table_get(struct intern_table *table, uint64_t key)
{
    uint32_t number = intern_table_find(table, key);
    return number != NOT_INTERNED ? number : intern_table_add(table, key);
}

void intern_table_free(struct intern_table *table);
