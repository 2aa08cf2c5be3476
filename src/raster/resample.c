#include "raster/resample.h"

#include <string.h>

/* A column's sum must fit 31 bits, so its weights in one patch add up to at most this. */
#define MAX_COLUMN_WEIGHT (INT64_C(1) << 23)
/* If the nearest filter takes fewer than one row in this many, it draws only those that it takes.
 */
enum { MAX_DRAWN_ROW_STEP = 3 };

struct resample_axis resample_axis_for(enum filter filter, struct ratio scale,
                                       int64_t source_length)
{
    struct resample_axis axis = {
        .filter = AXIS_AREA, .scale = scale, .source_length = source_length};
    if (filter == FILTER_SMOOTH && scale.numerator > scale.denominator)
        axis.filter = AXIS_BILINEAR;
    else if (filter == FILTER_NEAREST || scale.denominator == 1)
        axis.filter = AXIS_NEAREST;
    return axis;
}

static int64_t total_weight(struct resample_axis axis)
{
    if (axis.filter == AXIS_AREA)
        return axis.scale.denominator;
    return axis.filter == AXIS_BILINEAR ? 2 * axis.scale.numerator : 1;
}

/* In these three, lengths are whole numbers because a source pixel counts as the scale's numerator
 * and an output pixel as its denominator. Both kinds of pixel are numbered from the anchor. */
static inline struct taps nearest_taps(struct ratio scale, int64_t place)
{
    int64_t twice_center = (2 * place + 1) * scale.denominator;
    int64_t pixel = floor_divide(twice_center - 1, 2 * scale.numerator);
    return (struct taps){.first = pixel, .last = pixel};
}

static inline struct taps area_taps(struct ratio scale, int64_t place)
{
    int64_t start = place * scale.denominator;
    int64_t end = start + scale.denominator;
    int64_t first = floor_divide(start, scale.numerator);
    int64_t last = floor_divide(end - 1, scale.numerator);
    return (struct taps){first, last, (uint32_t)((first + 1) * scale.numerator - start),
                         (uint32_t)(end - last * scale.numerator)};
}

static inline struct taps bilinear_taps(struct resample_axis axis, int64_t place)
{
    int64_t source_pixel = axis.scale.numerator;
    int64_t twice_center = (2 * place + 1) * axis.scale.denominator;
    int64_t before = floor_divide(twice_center - source_pixel, 2 * source_pixel);
    int64_t last_weight = twice_center - source_pixel - before * 2 * source_pixel;
    int64_t low = axis.source_start - axis.anchor;
    int64_t high = low + axis.source_length - 1;
    int64_t under_center = floor_divide(twice_center, 2 * source_pixel);
    if (under_center < low || under_center > high)
        return (struct taps){.first = under_center, .last = under_center};
    return (struct taps){max64(before, low), min64(before + 1, high),
                         (uint32_t)(2 * source_pixel - last_weight), (uint32_t)last_weight};
}

struct taps resample_taps(struct resample_axis axis, int64_t place)
{
    place += axis.skipped;
    struct taps taps;
    if (axis.filter == AXIS_NEAREST)
        taps = nearest_taps(axis.scale, place);
    else if (axis.filter == AXIS_AREA)
        taps = area_taps(axis.scale, place);
    else
        taps = bilinear_taps(axis, place);
    if (taps.first == taps.last) {
        taps.first_weight = (uint32_t)total_weight(axis);
        taps.last_weight = taps.first_weight;
    }
    taps.first += axis.anchor;
    taps.last += axis.anchor;
    return taps;
}

struct rect resample_footprint(const struct resampler *resampler, struct rect out)
{
    return (struct rect){resample_taps(resampler->x, out.left).first,
                         resample_taps(resampler->y, out.top).first,
                         resample_taps(resampler->x, out.right - 1).last + 1,
                         resample_taps(resampler->y, out.bottom - 1).last + 1};
}

static bool fits_patch(const struct resampler *resampler, struct rect area)
{
    int64_t weight_of_rows = rect_height(area) * resampler->y.scale.numerator;
    return is_patch(area) && min64(total_weight(resampler->y), weight_of_rows) <= MAX_COLUMN_WEIGHT;
}

static uint64_t pixel_weight(const struct resampler *resampler)
{
    return (uint64_t)(total_weight(resampler->x) * total_weight(resampler->y));
}

/* Sums each column of the patch over those of its rows that `rows` taps. */
static struct weighted_row sum_columns(struct resampler *resampler, const struct surface *patch,
                                       struct taps rows)
{
    struct rect run = patch->area;
    uint32_t *sums = resampler->column_sums;
    memset(sums, 0, 4 * (size_t)rect_width(run) * sizeof *sums);
    int64_t end = min64(rows.last + 1, run.bottom);
    for (run.top = max64(rows.first, run.top); run.top < end; run.top = run.bottom) {
        bool between = run.top > rows.first && run.top < rows.last;
        run.bottom = between ? min64(rows.last, end) : run.top + 1;
        struct surface part = surface_part(patch, run);
        resampler->kernels->accumulate(
            sums, &part, tap_weight(rows, run.top, (uint32_t)resampler->y.scale.numerator));
    }
    return (struct weighted_row){sums, run.left, (uint32_t)resampler->x.scale.numerator,
                                 pixel_weight(resampler)};
}

static void resample_row(struct resampler *resampler, const struct surface *patch, struct taps rows,
                         uint32_t *out, int64_t count)
{
    if (resampler->x.filter == AXIS_NEAREST && rows.first == rows.last) {
        const uint32_t *source = surface_at(patch, patch->area.left, rows.first);
        for (int64_t x = 0, left = patch->area.left; x < count; x++)
            out[x] = source[resampler->columns[x].first - left];
        return;
    }
    resampler->kernels->average(out, sum_columns(resampler, patch, rows), resampler->columns,
                                (size_t)count);
}

static void resample_patch(struct resampler *resampler, const struct surface *patch,
                           const struct surface *out)
{
    int64_t width = rect_width(out->area);
    for (int64_t x = 0; x < width; x++)
        resampler->columns[x] = resample_taps(resampler->x, out->area.left + x);
    struct taps previous = {0};
    for (int64_t y = out->area.top; y < out->area.bottom; y++) {
        struct taps rows = resample_taps(resampler->y, y);
        uint32_t *row = surface_at(out, out->area.left, y);
        if (!memcmp(&rows, &previous, sizeof rows))
            memcpy(row, row - out->stride, (size_t)width * sizeof *row);
        else
            resample_row(resampler, patch, rows, row, width);
        previous = rows;
    }
}

static bool is_blank(const struct resample_source *source, struct rect area)
{
    return source->is_blank && source->is_blank(source->context, area);
}

/* Returns the total weight of the tapped pixels from `start` up to `end`. */
static uint64_t weight_between(struct taps taps, int64_t start, int64_t end,
                               struct resample_axis axis)
{
    uint32_t between = (uint32_t)axis.scale.numerator;
    uint64_t weight = tap_weight(taps, start, between);
    if (end - start > 1)
        weight += (uint64_t)(end - start - 2) * between + tap_weight(taps, end - 1, between);
    return weight;
}

/* Adds `area` to the sums of an output pixel that covers more than a patch. */
static void sum_large_pixel(struct resampler *resampler, const struct resample_source *source,
                            struct position pixel, struct rect area, uint64_t sums[4])
{
    struct taps columns = resample_taps(resampler->x, pixel.x);
    struct taps rows = resample_taps(resampler->y, pixel.y);
    if (is_blank(source, area)) {
        uint64_t weight = weight_between(columns, area.left, area.right, resampler->x) *
                          weight_between(rows, area.top, area.bottom, resampler->y);
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += weight * (source->background >> 8 * channel & 0xff);
    } else if (fits_patch(resampler, area)) {
        struct surface patch = surface_of(resampler->patch, area);
        source->draw(source->context, &patch);
        add_taps(sum_columns(resampler, &patch, rows), columns, area.left, area.right - 1, sums);
    } else {
        struct rect halves[2];
        rect_halve(area, rect_width(area) > rect_height(area), halves);
        for (int i = 0; i < 2; i++)
            sum_large_pixel(resampler, source, pixel, halves[i], sums);
    }
}

void resample(struct resampler *resampler, const struct resample_source *source,
              const struct surface *out)
{
    struct rect area = resample_footprint(resampler, out->area);
    bool skips_rows = resampler->y.filter == AXIS_NEAREST &&
                      rect_height(area) > MAX_DRAWN_ROW_STEP * rect_height(out->area);
    if (is_blank(source, area)) {
        surface_fill(out, source->background);
    } else if (fits_patch(resampler, area) && rect_width(out->area) <= MAX_PATCH_WIDTH &&
               !skips_rows) {
        struct surface patch = surface_of(resampler->patch, area);
        source->draw(source->context, &patch);
        resample_patch(resampler, &patch, out);
    } else if (rect_area(out->area) == 1) {
        uint64_t sums[4] = {0};
        sum_large_pixel(resampler, source, (struct position){out->area.left, out->area.top}, area,
                        sums);
        *out->pixels = mean_pixel(sums, pixel_weight(resampler));
    } else {
        struct surface halves[2];
        surface_halve(out, !skips_rows && rect_width(area) >= rect_height(area), halves);
        resample(resampler, source, &halves[0]);
        resample(resampler, source, &halves[1]);
    }
}
