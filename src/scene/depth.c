/* Drawing order by level. Level 0 needs no sorting, so it stays in ordinary passes, between one
 * sorted pass for all that is lower and one for all that is higher. */
#include "scene/builder.h"

#include <stdlib.h>

/* -1, 0 or 1. */
static int band_of(const struct stamp *stamp)
{
    return (stamp->source->level > 0) - (stamp->source->level < 0);
}

/* Appends the pass, with only its stamps of one band, if it has any. */
static void take_band(struct builder *builder, struct pass pass, int band, pass_list *taken)
{
    size_t inside = 0, outside = 0;
    for (size_t i = 0; i < pass.stamp_count; i++)
        if (pass.stamps[i].source)
            (*(band_of(&pass.stamps[i]) == band ? &inside : &outside))++;
    if (!inside)
        return;
    if (outside) {
        pass.stamps =
            arena_copy(&builder->scene->arena, pass.stamps, pass.stamp_count, sizeof *pass.stamps);
        for (size_t i = 0; i < pass.stamp_count; i++)
            if (pass.stamps[i].source && band_of(&pass.stamps[i]) != band)
                pass.stamps[i] = (struct stamp){0};
    }
    LIST_APPEND(*taken, pass);
}

static struct pass sorted_band(struct builder *builder, int band)
{
    pass_list members = {0};
    for (size_t i = 0; i < builder->passes.count; i++)
        take_band(builder, builder->passes.items[i], band, &members);
    arena_defer(&builder->scene->arena, free, members.items);
    return (struct pass){
        .kind = PASS_SORTED, .members = members.items, .member_count = members.count};
}

static void order_passes(struct builder *builder)
{
    pass_list ordered = {0};
    LIST_APPEND(ordered, sorted_band(builder, -1));
    for (size_t i = 0; i < builder->passes.count; i++)
        take_band(builder, builder->passes.items[i], 0, &ordered);
    LIST_APPEND(ordered, sorted_band(builder, 1));
    free(builder->passes.items);
    builder->passes = ordered;
}

static int compare_upright(const void *left, const void *right)
{
    const struct upright_stamp *a = left, *b = right;
    const struct stamp_source *first = a->stamp.source, *second = b->stamp.source;
    if (first->level != second->level)
        return first->level < second->level ? -1 : 1;
    if (first->feet != second->feet)
        return first->feet < second->feet ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void order_by_depth(struct builder *builder)
{
    if (builder->options->sorts_by_depth)
        order_passes(builder);
    size_t count = builder->upright.count;
    if (!count)
        return;
    qsort(builder->upright.items, count, sizeof *builder->upright.items, compare_upright);
    stamp_list stamps = {0};
    LIST_RESERVE(stamps, count);
    for (size_t i = 0; i < count; i++)
        LIST_APPEND(stamps, builder->upright.items[i].stamp);
    builder_add_view_pass(builder, builder_item_pass(builder, stamps));
}
