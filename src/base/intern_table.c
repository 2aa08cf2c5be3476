#include "base/intern_table.h"

#include <stdlib.h>
#include <string.h>

/* Collisions cost mispredicted branches in per-cell and per-pixel loops, so slots are plentiful. */
enum { FIRST_SLOT_COUNT = 256, SLOTS_PER_KEY = 4 };

uint32_t intern_table_add(struct intern_table *table, uint64_t key)
{
    uint32_t number = (uint32_t)table->keys.count;
    uint32_t first_unplaced = number;
    LIST_APPEND(table->keys, key);
    if (table->keys.count * SLOTS_PER_KEY > table->slot_mask) {
        size_t count = table->slots ? 2 * (table->slot_mask + 1) : FIRST_SLOT_COUNT;
        table->slots = reallocate(table->slots, count, sizeof *table->slots);
        memset(table->slots, 0xff, count * sizeof *table->slots);
        table->slot_mask = count - 1;
        first_unplaced = 0;
    }
    for (uint32_t i = first_unplaced; i <= number; i++)
        table->slots[intern_table_slot(table, table->keys.items[i])] = i;
    return number;
}

void intern_table_free(struct intern_table *table)
{
    free(table->keys.items);
    free(table->slots);
    *table = (struct intern_table){0};
}
