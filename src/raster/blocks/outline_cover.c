#include "raster/blocks/outline_cover.h"

#include "raster/capsule.h"

#include <string.h>

/* Each count is kept as its change from the block before, so a segment costs the same however
 * many blocks it spans. */
struct cover_counts {
    double left, block_width;
    double top, bottom; /* These are stretched, as a stroke's distances are. */
    int64_t columns;
    /* These count the segments that come near a block, and those of a stroke that cover it. For a
     * fill, `inside` is the winding. */
    int32_t touching[MAX_COVER_COLUMNS + 1];
    int32_t inside[MAX_COVER_COLUMNS + 1];
};

/* Returns the block that holds `x`, or with `rounds_up` the first that starts at or after it. */
static int64_t column_at(const struct cover_counts *counts, double x, bool rounds_up)
{
    double place = (x - counts->left) / counts->block_width;
    return clamp64(rounds_up ? ceil64(place) : floor64(place), 0, counts->columns);
}

static void count_columns(int32_t *changes, int64_t first, int64_t end)
{
    if (first >= end)
        return;
    changes[first]++;
    changes[end]--;
}

/* A capsule is convex, so it reaches farthest to a side on the row that is nearest to the end of
 * its segment on that side. */
static double farthest_edge(const struct cover_counts *counts, const struct capsule *capsule,
                            double radius, double side)
{
    bool top_is_farther = side * (capsule->top.x - capsule->bottom.x) > 0;
    double y = top_is_farther ? capsule->top.y : capsule->bottom.y;
    y = fmin(fmax(y, counts->top), counts->bottom);
    return capsule_edge(capsule, radius, y, side);
}

/* Returns the first block that the capsule touches. */
static int64_t count_touching(struct cover_counts *counts, const struct capsule *capsule,
                              double radius)
{
    int64_t first = column_at(counts, farthest_edge(counts, capsule, radius, -1), false);
    int64_t end = column_at(counts, farthest_edge(counts, capsule, radius, 1), true);
    count_columns(counts->touching, first, end);
    return first;
}

static void count_inside(struct cover_counts *counts, const struct capsule *capsule, double radius)
{
    struct interval top = capsule_row(capsule, radius, counts->top);
    struct interval bottom = capsule_row(capsule, radius, counts->bottom);
    count_columns(counts->inside, column_at(counts, fmax(top.left, bottom.left), true),
                  column_at(counts, fmin(top.right, bottom.right), false));
}

static void count_segment(struct cover_counts *counts, struct segment segment,
                          const struct stamp *stamp)
{
    bool is_stroke = stamp->kind == STAMP_STROKE;
    double reach = is_stroke ? stamp->radius.x + 0.5 : 1;
    bool is_above = segment.from.y + reach <= counts->top && segment.to.y + reach <= counts->top;
    bool is_below =
        segment.from.y - reach >= counts->bottom && segment.to.y - reach >= counts->bottom;
    if (is_above || is_below)
        return;
    struct capsule capsule = capsule_of(segment);
    if (!capsule_is_precise(&capsule, reach)) {
        count_columns(counts->touching, 0, counts->columns);
        return;
    }
    int64_t first = count_touching(counts, &capsule, reach);
    if (!is_stroke)
        counts->inside[first] += (segment.to.y > counts->top) - (segment.from.y > counts->top);
    else if (reach > 1)
        count_inside(counts, &capsule, reach - 1);
}

static enum block_cover cover_for_counts(enum stamp_kind kind, int32_t touching, int32_t inside)
{
    if (kind == STAMP_STROKE && inside)
        return COVER_ALL;
    if (touching)
        return COVER_SOME;
    if (kind == STAMP_FILL_EVEN_ODD)
        inside %= 2;
    return inside ? COVER_ALL : COVER_NONE;
}

void outline_cover_row(const struct stamp *stamp, struct rect row, int64_t block_width,
                       enum block_cover *covers)
{
    double stretch = stamp->kind == STAMP_STROKE ? stamp->radius.x / stamp->radius.y : 1;
    struct cover_counts counts;
    counts.left = (double)row.left;
    counts.block_width = (double)block_width;
    counts.top = (double)row.top * stretch;
    counts.bottom = (double)row.bottom * stretch;
    counts.columns = rect_width(row) / block_width;
    memset(counts.touching, 0, (size_t)(counts.columns + 1) * sizeof *counts.touching);
    memset(counts.inside, 0, (size_t)(counts.columns + 1) * sizeof *counts.inside);
    for (size_t i = 0; i < stamp->outline->count; i++) {
        struct segment segment = stamp_segment(stamp, i);
        segment.from.y *= stretch;
        segment.to.y *= stretch;
        count_segment(&counts, segment, stamp);
    }
    int32_t touching = 0, inside = 0;
    for (int64_t column = 0; column < counts.columns; column++) {
        touching += counts.touching[column];
        inside += counts.inside[column];
        covers[column] = cover_for_counts(stamp->kind, touching, inside);
    }
}
