/* Passes that are mingled by depth. Only what touches the rectangle is ever listed and sorted. */
#include "scene/pass_private.h"

#include <stdlib.h>

struct placed_stamp {
    int32_t level;
    double sort_y;
    size_t order;
    const struct stamp *stamp;
    struct position shift, cell;
};

struct stamp_collector {
    double zoom;
    LIST(struct placed_stamp) stamps;
};

static void collect(void *context, const struct stamp *stamp, struct position shift,
                    struct position cell)
{
    struct stamp_collector *all = context;
    const struct stamp_source *source = stamp->source;
    double sort_y = source->level > 0 ? source->sort_y * all->zoom + (double)shift.y : 0;
    struct placed_stamp placed = {source->level, sort_y, all->stamps.count, stamp, shift, cell};
    LIST_APPEND(all->stamps, placed);
}

static int compare_by_depth(const void *left, const void *right)
{
    const struct placed_stamp *a = left, *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (a->sort_y != b->sort_y)
        return a->sort_y < b->sort_y ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void pass_visit_sorted(const struct pass *pass, struct rect area,
                       const struct stamp_visitor *visitor)
{
    struct stamp_collector all = {.zoom = (double)pass->zoom.y};
    for (size_t i = 0; i < pass->member_count; i++)
        pass_visit(&pass->members[i], area, &(struct stamp_visitor){collect, &all, visitor->found});
    struct placed_stamp *stamps = all.stamps.items;
    /* They are often in order already, and finding that out costs far less than sorting. */
    size_t in_order = 1;
    while (in_order < all.stamps.count &&
           compare_by_depth(&stamps[in_order - 1], &stamps[in_order]) < 0)
        in_order++;
    if (in_order < all.stamps.count)
        qsort(stamps, all.stamps.count, sizeof *stamps, compare_by_depth);
    for (size_t i = 0; i < all.stamps.count; i++)
        visitor->visit(visitor->context, stamps[i].stamp, stamps[i].shift, stamps[i].cell);
    free(stamps);
}
