/* A sorted pass orders the stamps of its members by depth. It lists and sorts only those that touch
 * the rectangle being visited. */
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
        return COMPARE(a->level, b->level);
    if (a->sort_y != b->sort_y)
        return a->sort_y < b->sort_y ? -1 : 1;
    return COMPARE(a->order, b->order);
}

static bool is_in_order(const struct placed_stamp *stamps, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_by_depth(&stamps[i - 1], &stamps[i]) > 0)
            return false;
    return true;
}

void pass_visit_sorted(const struct pass *pass, struct rect area,
                       const struct stamp_visitor *visitor)
{
    struct stamp_collector all = {.zoom = (double)pass->zoom.y};
    for (size_t i = 0; i < pass->member_count; i++)
        pass_visit(&pass->members[i], area, &(struct stamp_visitor){collect, &all, visitor->found});
    struct placed_stamp *stamps = all.stamps.items;
    /* They are often in order already, and finding that out costs far less than sorting. */
    if (!is_in_order(stamps, all.stamps.count))
        qsort(stamps, all.stamps.count, sizeof *stamps, compare_by_depth);
    for (size_t i = 0; i < all.stamps.count; i++)
        visitor->visit(visitor->context, stamps[i].stamp, stamps[i].shift, stamps[i].cell);
    free(stamps);
}
