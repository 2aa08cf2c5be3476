/* Level 0 needs no sorting, so it stays in ordinary passes. Sorted passes go under those for all
 * that is lower, and over them for all that is higher. */
#include "scene/build/steps.h"

#include <stdlib.h>

enum { MAX_CUTS = 16 };

/* The range includes both ends. */
struct level_range {
    int64_t first, last;
};

static bool is_in_range(const struct stamp *stamp, struct level_range levels)
{
    return stamp->source->level >= levels.first && stamp->source->level <= levels.last;
}

/* Appends the pass, with only its stamps of one range, if it has any. */
static void take_levels(struct builder *builder, struct pass pass, struct level_range levels,
                        pass_list *taken)
{
    size_t inside = 0, outside = 0;
    for (size_t i = 0; i < pass.stamp_count; i++) {
        if (!pass.stamps[i].source)
            continue;
        if (is_in_range(&pass.stamps[i], levels))
            inside++;
        else
            outside++;
    }
    if (!inside)
        return;
    if (outside) {
        pass.stamps =
            arena_copy(builder->arena, pass.stamps, pass.stamp_count, sizeof *pass.stamps);
        for (size_t i = 0; i < pass.stamp_count; i++)
            if (pass.stamps[i].source && !is_in_range(&pass.stamps[i], levels))
                pass.stamps[i] = (struct stamp){0};
    }
    LIST_APPEND(*taken, pass);
}

static void add_sorted_pass(struct builder *builder, struct level_range levels, pass_list *ordered)
{
    pass_list members = {0};
    for (size_t i = 0; i < builder->passes.count; i++)
        take_levels(builder, builder->passes.items[i], levels, &members);
    arena_defer(builder->arena, free, members.items);
    LIST_APPEND(*ordered, (struct pass){.kind = PASS_SORTED,
                                        .members = members.items,
                                        .member_count = members.count});
}

/* Returns the lowest level of the range that has a stamp which is FIT_FREE or, if `is_free` is
 * false, one which is not. If there is none, returns the level after the range. */
static int64_t lowest_level(const struct builder *builder, struct level_range levels, bool is_free)
{
    int64_t lowest = levels.last + 1;
    for (size_t i = 0; i < builder->passes.count; i++) {
        const struct pass *pass = &builder->passes.items[i];
        for (size_t k = 0; k < pass->stamp_count; k++) {
            const struct stamp *stamp = &pass->stamps[k];
            if (stamp->source && is_in_range(stamp, levels) &&
                (stamp_fit(stamp) == FIT_FREE) == is_free)
                lowest = min64(lowest, stamp->source->level);
        }
    }
    return lowest;
}

/* The smooth filter joins tiles without borders only in a pass that holds nothing else. So levels
 * with shapes or stretched art get passes of their own, up to a number that bounds the work. */
static void add_sorted_passes(struct builder *builder, struct level_range levels,
                              pass_list *ordered)
{
    for (int cuts = 0; builder->options->filter == FILTER_SMOOTH && cuts < MAX_CUTS; cuts++) {
        /* Cut before the first level with free stamps or, if the range starts with such levels,
         * before the next that has copied ones. */
        int64_t end = lowest_level(builder, levels, true);
        if (end <= levels.last && end <= lowest_level(builder, levels, false))
            end = lowest_level(builder, (struct level_range){end + 1, levels.last}, false);
        if (end > levels.last)
            break;
        add_sorted_pass(builder, (struct level_range){levels.first, end - 1}, ordered);
        levels.first = end;
    }
    add_sorted_pass(builder, levels, ordered);
}

static void order_passes(struct builder *builder)
{
    pass_list ordered = {0};
    add_sorted_passes(builder, (struct level_range){INT32_MIN, -1}, &ordered);
    for (size_t i = 0; i < builder->passes.count; i++)
        take_levels(builder, builder->passes.items[i], (struct level_range){0, 0}, &ordered);
    add_sorted_passes(builder, (struct level_range){1, INT32_MAX}, &ordered);
    free(builder->passes.items);
    builder->passes = ordered;
}

struct upright_stamp {
    const struct stamp *stamp; /* Its address gives the order in which it was added. */
};

static int compare_upright(const void *left, const void *right)
{
    const struct upright_stamp *a = left, *b = right;
    const struct stamp_source *first = a->stamp->source, *second = b->stamp->source;
    if (first->level != second->level)
        return COMPARE(first->level, second->level);
    if (first->sort_y != second->sort_y)
        return first->sort_y < second->sort_y ? -1 : 1;
    return COMPARE(a->stamp, b->stamp);
}

static void add_upright_pass(struct builder *builder)
{
    size_t count = builder->upright.count;
    struct upright_stamp *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i].stamp = &builder->upright.items[i];
    qsort(order, count, sizeof *order, compare_upright);
    stamp_list stamps = {0};
    LIST_RESERVE(stamps, count);
    for (size_t i = 0; i < count; i++)
        LIST_APPEND(stamps, *order[i].stamp);
    free(order);
    builder_add_view_pass(builder, builder_item_pass(builder, stamps));
}

void order_by_depth(struct builder *builder)
{
    if (builder->options->sorts_by_depth)
        order_passes(builder);
    if (builder->upright.count)
        add_upright_pass(builder);
}
