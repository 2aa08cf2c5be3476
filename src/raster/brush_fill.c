/* Draws antialiased fills. Only the pixels that an edge crosses are worked out, and those between
 * them are drawn as spans. The work depends on the size of the patch and not on that of the figure,
 * which may be millions of pixels across. */
#include "base/color.h"
#include "raster/brush_private.h"

#include <stdlib.h>
#include <string.h>

/* A fill is sampled on this many lines a pixel, and to this many steps along each. */
enum { SUBLINES = 16, SUBSTEPS = 256, FULL_COVER = SUBLINES * SUBSTEPS };
enum { WORD_BITS = 64, MIN_KERNEL_SPAN = 4 };

/* A fill records how the winding changes across a patch. Sublines and steps count from the stamp's
 * origin. */
struct fill {
    struct rect area;
    int32_t *changes; /* Each pixel has its change from the one before, and each row one spare. */
    int64_t words_in_row;
    uint64_t *crossed; /* A pixel's bit is set if an edge crosses it. */
    /* These say how much more the edges left of the patch add in each row than in the one above. */
    int64_t *left_changes;
};

struct edge {
    struct point top;
    double slope;
    int32_t direction;
};

/* Returns the step at which the edge crosses a subline, counted from the left of the patch. From
 * one subline to the next it only rises, or only falls. */
static inline int64_t crossing(const struct fill *fill, const struct edge *edge, int64_t line)
{
    double x = edge->top.x + (((double)line + 0.5) / SUBLINES - edge->top.y) * edge->slope;
    return floor64(x * SUBSTEPS + 0.5) - fill->area.left * SUBSTEPS;
}

/* Returns the first subline from `first` on at which the edge has passed `step`, or else `end`. */
static int64_t line_past(const struct fill *fill, const struct edge *edge, int64_t step,
                         int64_t first, int64_t end)
{
    bool leftwards = edge->slope < 0;
    if ((crossing(fill, edge, first) < step) == leftwards)
        return first;
    if ((crossing(fill, edge, end - 1) < step) != leftwards)
        return end;
    while (first < end) {
        int64_t middle = first + (end - first) / 2;
        if ((crossing(fill, edge, middle) < step) == leftwards)
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

/* Adds `direction` to the winding of the whole of each subline from `line` down. */
static void wind_from_line(const struct fill *fill, int64_t line, int64_t direction)
{
    int64_t lines_above = line - fill->area.top * SUBLINES;
    int64_t *row = fill->left_changes + lines_above / SUBLINES;
    row[0] += direction * (SUBLINES - lines_above % SUBLINES) * SUBSTEPS;
    row[1] += direction * (lines_above % SUBLINES) * SUBSTEPS;
}

/* On these sublines the edge is within the patch. */
static void add_crossings(const struct fill *fill, const struct edge *edge, int64_t first,
                          int64_t end)
{
    int64_t width = rect_width(fill->area);
    for (int64_t line = first; line < end;) {
        int64_t y = (line - fill->area.top * SUBLINES) / SUBLINES;
        int64_t row_end = min64(end, (line | (SUBLINES - 1)) + 1);
        int32_t *changes = fill->changes + y * (width + 1);
        uint64_t *crossed = fill->crossed + y * fill->words_in_row;
        /* An upright edge crosses all the sublines of a pixel at one place. */
        int32_t lines = edge->slope == 0 ? (int32_t)(row_end - line) : 1;
        for (; line < row_end; line += lines) {
            uint64_t step = (uint64_t)clamp64(crossing(fill, edge, line), 0, width * SUBSTEPS - 1);
            uint64_t x = step / SUBSTEPS;
            int32_t past = (int32_t)(step % SUBSTEPS);
            changes[x] += edge->direction * lines * (SUBSTEPS - past);
            changes[x + 1] += edge->direction * lines * past;
            crossed[x / WORD_BITS] |= UINT64_C(1) << x % WORD_BITS;
        }
    }
}

static void add_edge(const struct fill *fill, struct segment segment)
{
    bool descends = segment.to.y > segment.from.y;
    struct point top = descends ? segment.from : segment.to;
    struct point bottom = descends ? segment.to : segment.from;
    int64_t first = max64(ceil64(top.y * SUBLINES - 0.5), fill->area.top * SUBLINES);
    int64_t end = min64(ceil64(bottom.y * SUBLINES - 0.5), fill->area.bottom * SUBLINES);
    if (first >= end)
        return;
    struct edge edge = {top, (bottom.x - top.x) / (bottom.y - top.y), descends ? 1 : -1};
    int64_t at_left = line_past(fill, &edge, 0, first, end);
    int64_t at_right = line_past(fill, &edge, rect_width(fill->area) * SUBSTEPS, first, end);
    bool leftwards = edge.slope < 0;
    wind_from_line(fill, leftwards ? at_left : first, edge.direction);
    wind_from_line(fill, leftwards ? end : at_left, -edge.direction);
    add_crossings(fill, &edge, min64(at_left, at_right), max64(at_left, at_right));
}

static uint32_t pixel_for_winding(const struct stamp *stamp, int64_t winding)
{
    int64_t cover = llabs(winding);
    if (stamp->kind == STAMP_FILL_EVEN_ODD)
        cover = FULL_COVER - llabs(cover % (2 * (int64_t)FULL_COVER) - FULL_COVER);
    int64_t factor = (min64(cover, FULL_COVER) * 255 + FULL_COVER / 2) / FULL_COVER;
    return pixel_scale(stamp->pixel, (uint32_t)factor);
}

static inline void draw_span(const struct brush *brush, uint32_t *out, uint32_t pixel,
                             int64_t count)
{
    if (!pixel)
        return;
    if (count >= MIN_KERNEL_SPAN) {
        brush->kernels->paint(out, pixel, (size_t)count);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        out[i] = pixel_over(pixel, out[i]);
}

/* `y` counts from the top of the patch, and `winding` is that on its left. */
static void draw_row(const struct brush *brush, const struct stamp *stamp, const struct fill *fill,
                     int64_t y, int64_t winding, uint32_t *out)
{
    int64_t width = rect_width(fill->area);
    int64_t start = 0;
    int32_t *changes = fill->changes + y * (width + 1);
    const uint64_t *crossed = fill->crossed + y * fill->words_in_row;
    uint64_t carried = 0;
    for (int64_t word = 0; word < fill->words_in_row; word++) {
        /* A crossing also changes the winding at the next pixel. */
        uint64_t bits = crossed[word] | crossed[word] << 1 | carried;
        carried = crossed[word] >> (WORD_BITS - 1);
        for (; bits; bits &= bits - 1) {
            int64_t x = word * WORD_BITS + __builtin_ctzll(bits);
            draw_span(brush, out + start, pixel_for_winding(stamp, winding), x - start);
            winding += changes[x];
            changes[x] = 0;
            start = x;
        }
    }
    draw_span(brush, out + start, pixel_for_winding(stamp, winding), width - start);
}

void brush_fill(struct brush *brush, const struct stamp *stamp, const struct surface *patch)
{
    uint64_t crossed[PATCH_PIXELS / WORD_BITS + MAX_OUTLINE_ROWS];
    int64_t left_changes[MAX_OUTLINE_ROWS + 2];
    int64_t height = rect_height(patch->area);
    struct fill fill = {.area = patch->area,
                        .changes = brush->winding_changes,
                        .words_in_row = rect_width(patch->area) / WORD_BITS + 1,
                        .crossed = crossed,
                        .left_changes = left_changes};
    memset(crossed, 0, (size_t)(height * fill.words_in_row) * sizeof *crossed);
    memset(left_changes, 0, (size_t)(height + 2) * sizeof *left_changes);
    for (size_t i = 0; i < stamp->outline->count; i++)
        add_edge(&fill, stamp_segment(stamp, i));
    int64_t left_winding = 0;
    for (int64_t y = 0; y < height; y++) {
        left_winding += left_changes[y];
        draw_row(brush, stamp, &fill, y, left_winding, patch->pixels + y * patch->stride);
    }
}
