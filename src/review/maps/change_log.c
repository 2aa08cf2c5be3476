#include "review/maps/change_log.h"

#include <stdlib.h>

struct change_log log_within(struct change_log log, const char *title)
{
    log.owner = log.owner ? arena_format(log.arena, "%s: %s", log.owner, title) : title;
    return log;
}

struct attribute_change *log_change(struct change_log log, const char *name, const char *before,
                                    const char *after)
{
    struct attribute_change change = {
        .owner = log.owner, .name = name, .before = before, .after = after, .subject = log.subject};
    ARENA_APPEND(log.arena, *log.changes, change);
    return &log.changes->items[log.changes->count - 1];
}

void ranking_add(ranking *list, struct change_log log, size_t group, const struct pair *pair)
{
    struct ranked_item item = {log, group, {pair->of[BEFORE]->place, pair->of[AFTER]->place}};
    LIST_APPEND(*list, item);
}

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
    /* Of the subsequences of n + 1 items so far, the one that is easiest to extend ends at item
     * ends[n]. `previous` leads back through each. */
    size_t *ends = allocate(list.count, sizeof *ends);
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

void log_moved_items(ranking list)
{
    if (!list.count)
        return;
    LIST_SORT(list, compare_new_ranks);
    bool *unmoved = find_unmoved(list);
    for (size_t i = 0; i < list.count; i++) {
        const struct ranked_item *item = &list.items[i];
        struct arena *arena = item->log.arena;
        if (!unmoved[i])
            log_change(item->log, "order", arena_format(arena, "%zu", item->places[BEFORE] + 1),
                       arena_format(arena, "%zu", item->places[AFTER] + 1));
    }
    free(unmoved);
    free(list.items);
}
