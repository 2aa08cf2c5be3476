/* intern_table.h: gives distinct integers the numbers 0, 1, 2... in the order in which they come.
 * It starts zeroed. Any number of threads may look up while none adds. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

#define NOT_NUMBERED UINT32_MAX

struct numbering {
    LIST(uint64_t) keys; /* by number */
    uint32_t *slots;     /* open addressing; a key's number, or NOT_NUMBERED */
    size_t slot_mask;
};

/* Folds `value` into a running hash. One-to-one in each argument. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

static inline size_t numbering_slot(const struct numbering *numbering, uint64_t key)
{
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & numbering->slot_mask;
    while (numbering->slots[slot] != NOT_NUMBERED &&
           numbering->keys.items[numbering->slots[slot]] != key)
        slot = (slot + 1) & numbering->slot_mask;
    return slot;
}

static inline uint32_t numbering_find(const struct numbering *numbering, uint64_t key)
{
    return numbering->slots ? numbering->slots[numbering_slot(numbering, key)] : NOT_NUMBERED;
}

/* `key` must be new. */
uint32_t numbering_add(struct numbering *numbering, uint64_t key);

/* The number of `key`, which is added if new. */
static inline uint32_t numbering_get(struct numbering *numbering, uint64_t key)
{
    uint32_t number = numbering_find(numbering, key);
    return number != NOT_NUMBERED ? number : numbering_add(numbering, key);
}

void numbering_free(struct numbering *numbering);
