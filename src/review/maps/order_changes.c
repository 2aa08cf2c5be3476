#include "review/maps/order_changes.h"

#include "base/integers.h"

#include <stdlib.h>

static int compare_ranks(const struct ranked_item *a, const struct ranked_item *b,
                         enum version version)
{
    if (a->group != b->group)
        return COMPARE(a->group, b->group);
    return COMPARE(a->places[version], b->places[version]);
}

static int compare_new_ranks(const void *a, const void *b)
{
    return compare_ranks(a, b, AFTER);
}

/* Marks a longest subsequence that is also in the old order. The caller frees the result. */
static bool *find_unmoved(ranking list)
{
    size_t *ends = allocate(list.count, sizeof *ends); /* The best run of each length ends here. */
    size_t *previous = allocate(list.count, sizeof *previous);
    size_t longest = 0;
    for (size_t i = 0; i < list.count; i++) {
        size_t low = 0, high = longest;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (compare_ranks(&list.items[ends[middle]], &list.items[i], BEFORE) < 0)
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? ends[low - 1] : SIZE_MAX;
        ends[low] = i;
        longest += low == longest;
    }
    bool *unmoved = allocate(list.count, sizeof *unmoved);
    for (size_t i = ends[longest - 1]; i != SIZE_MAX; i = previous[i])
        unmoved[i] = true;
    free(ends);
    free(previous);
    return unmoved;
}

void compare_order(ranking list)
{
    if (!list.count)
        return;
    qsort(list.items, list.count, sizeof *list.items, compare_new_ranks);
    bool *unmoved = find_unmoved(list);
    for (size_t i = 0; i < list.count; i++) {
        const struct ranked_item *item = &list.items[i];
        struct arena *arena = item->log.arena;
        if (!unmoved[i])
            log_change(item->log, "order", arena_format(arena, "%zu", item->places[BEFORE] + 1),
                       arena_format(arena, "%zu", item->places[AFTER] + 1));
    }
    free(unmoved);
}
