/* Drawing order by level. Level 0 needs no sorting, so it stays in ordinary passes, between sorted
 * passes for all that is lower and for all that is higher. */
#include "scene/build/builder.h"

#include <stdlib.h>

enum { MAX_CUTS = 16 };

/* The levels from `first` to `last`. */
struct band {
    int64_t first, last;
};

static bool is_in_band(const struct stamp *stamp, struct band band)
{
    return stamp->source->level >= band.first && stamp->source->level <= band.last;
}

/* Appends the pass, with only its stamps of one band, if it has any. */
static void take_band(struct builder *builder, struct pass pass, struct band band, pass_list *taken)
{
    size_t inside = 0, outside = 0;
    for (size_t i = 0; i < pass.stamp_count; i++)
        if (pass.stamps[i].source)
            (*(is_in_band(&pass.stamps[i], band) ? &inside : &outside))++;
    if (!inside)
        return;
    if (outside) {
        pass.stamps =
            arena_copy(&builder->scene->arena, pass.stamps, pass.stamp_count, sizeof *pass.stamps);
        for (size_t i = 0; i < pass.stamp_count; i++)
            if (pass.stamps[i].source && !is_in_band(&pass.stamps[i], band))
                pass.stamps[i] = (struct stamp){0};
    }
    LIST_APPEND(*taken, pass);
}

static void add_sorted_pass(struct builder *builder, struct band band, pass_list *ordered)
{
    pass_list members = {0};
    for (size_t i = 0; i < builder->passes.count; i++)
        take_band(builder, builder->passes.items[i], band, &members);
    arena_defer(&builder->scene->arena, free, members.items);
    LIST_APPEND(*ordered, (struct pass){.kind = PASS_SORTED,
                                        .members = members.items,
                                        .member_count = members.count});
}

/* The lowest level of the band that has a stamp which is, or is not, off the pixels. If there is
 * none, the level after the band. */
static int64_t lowest_level(const struct builder *builder, struct band band, bool off_pixels)
{
    int64_t lowest = band.last + 1;
    for (size_t i = 0; i < builder->passes.count; i++) {
        const struct pass *pass = &builder->passes.items[i];
        for (size_t k = 0; k < pass->stamp_count; k++) {
            const struct stamp *stamp = &pass->stamps[k];
            if (stamp->source && is_in_band(stamp, band) &&
                (stamp_fit(stamp) == FIT_FREE) == off_pixels)
                lowest = min64(lowest, stamp->source->level);
        }
    }
    return lowest;
}

/* The smooth filter joins tiles without borders only in a pass that holds nothing else. So levels
 * with shapes or stretched art get passes of their own, up to a number that bounds the work. */
static void add_sorted_passes(struct builder *builder, struct band band, pass_list *ordered)
{
    for (int cuts = 0; builder->options->filter == FILTER_SMOOTH && cuts < MAX_CUTS; cuts++) {
        int64_t end = lowest_level(builder, band, true);
        if (end <= band.last && end <= lowest_level(builder, band, false))
            end = lowest_level(builder, (struct band){end + 1, band.last}, false);
        if (end > band.last)
            break;
        add_sorted_pass(builder, (struct band){band.first, end - 1}, ordered);
        band.first = end;
    }
    add_sorted_pass(builder, band, ordered);
}

static void order_passes(struct builder *builder)
{
    pass_list ordered = {0};
    add_sorted_passes(builder, (struct band){INT32_MIN, -1}, &ordered);
    for (size_t i = 0; i < builder->passes.count; i++)
        take_band(builder, builder->passes.items[i], (struct band){0, 0}, &ordered);
    add_sorted_passes(builder, (struct band){1, INT32_MAX}, &ordered);
    free(builder->passes.items);
    builder->passes = ordered;
}

static int compare_upright(const void *left, const void *right)
{
    const struct upright_stamp *a = left, *b = right;
    const struct stamp_source *first = a->stamp.source, *second = b->stamp.source;
    if (first->level != second->level)
        return first->level < second->level ? -1 : 1;
    if (first->sort_y != second->sort_y)
        return first->sort_y < second->sort_y ? -1 : 1;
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
