#include "codec/palette/color_set.h"

#include "base/integers.h"

#include <stdlib.h>
#include <string.h>

enum { INDEX_SHIFT = 56, LAST_SLOT = (1 << COLOR_SET_SLOT_BITS) - 1 };

#define SLOT_IN_USE (UINT64_C(1) << 32)

static bool slot_holds(uint64_t slot, uint32_t color)
{
    return (slot & (2 * SLOT_IN_USE - 1)) == (SLOT_IN_USE | color);
}

/* Returns the colour's slot, or 0 if the colour is new and the set is full. */
static uint64_t find_or_add(struct color_set *set, uint32_t color)
{
    uint32_t place = color_hash(color, COLOR_SET_SLOT_BITS);
    while (set->slots[place] && !slot_holds(set->slots[place], color))
        place = (place + 1) & LAST_SLOT;
    if (!set->slots[place] && set->count < PALETTE_CAPACITY) {
        set->slots[place] = (uint64_t)set->count << INDEX_SHIFT | SLOT_IN_USE | color;
        set->colors[set->count++] = color;
    }
    return set->slots[place];
}

bool color_set_add(struct color_set *set, uint32_t color)
{
    return find_or_add(set, color);
}

bool color_set_index(struct color_set *set, const uint32_t *colors, size_t count,
                     unsigned char *indexes)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t slot = set->slots[color_hash(colors[i], COLOR_SET_SLOT_BITS)];
        if (__builtin_expect(!slot_holds(slot, colors[i]), false)) {
            slot = find_or_add(set, colors[i]);
            if (!slot)
                return false;
        }
        indexes[i] = (unsigned char)(slot >> INDEX_SHIFT);
    }
    return true;
}

bool color_set_add_all(struct color_set *set, const uint32_t *colors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t slot = set->slots[color_hash(colors[i], COLOR_SET_SLOT_BITS)];
        if (slot_holds(slot, colors[i]))
            continue;
        if (!color_set_add(set, colors[i]))
            return false;
    }
    return true;
}

bool color_set_merge(struct color_set *set, const struct color_set *other)
{
    return color_set_add_all(set, other->colors, other->count);
}

static int compare_colors(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

void color_set_sort(struct color_set *set)
{
    size_t count = set->count;
    qsort(set->colors, count, sizeof *set->colors, compare_colors);
    memset(set->slots, 0, sizeof set->slots);
    set->count = 0;
    for (size_t i = 0; i < count; i++)
        color_set_add(set, set->colors[i]);
}
