#include "base/intern_table.h"

#include <stdlib.h>
#include <string.h>

/* Collisions cost mispredicted branches in per-cell and per-pixel loops, so slots are plentiful. */
enum { FIRST_SLOT_COUNT = 256, SLOTS_PER_KEY = 4 };

uint32_t numbering_add(struct numbering *numbering, uint64_t key)
{
    uint32_t number = (uint32_t)numbering->keys.count, first_unplaced = number;
    LIST_APPEND(numbering->keys, key);
    if (numbering->keys.count * SLOTS_PER_KEY > numbering->slot_mask) {
        size_t count = numbering->slots ? 2 * (numbering->slot_mask + 1) : FIRST_SLOT_COUNT;
        numbering->slots = reallocate(numbering->slots, count, sizeof *numbering->slots);
        memset(numbering->slots, 0xff, count * sizeof *numbering->slots);
        numbering->slot_mask = count - 1;
        first_unplaced = 0;
    }
    for (uint32_t i = first_unplaced; i <= number; i++)
        numbering->slots[numbering_slot(numbering, numbering->keys.items[i])] = i;
    return number;
}

void numbering_free(struct numbering *numbering)
{
    free(numbering->keys.items);
    free(numbering->slots);
    *numbering = (struct numbering){0};
}
