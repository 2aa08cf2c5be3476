#include "raster/resample.h"

#include <string.h>

/* A column's sum must fit 31 bits, so its weights in one patch add up to at most this. */
#define MAX_COLUMN_WEIGHT (INT64_C(1) << 23)
enum { SPARSE_ROW_STEP = 4 };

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

/* In these sums a source pixel is `wide` long and an output pixel `narrow`. */
struct taps resample_taps(struct resample_axis axis, int64_t place)
{
    int64_t wide = axis.scale.numerator, narrow = axis.scale.denominator;
    place += axis.skipped;
    int64_t twice_center = (2 * place + 1) * narrow;
    int64_t first, last, first_weight = 0, last_weight = 0;
    if (axis.filter == AXIS_NEAREST) {
        first = last = floor_divide(twice_center - 1, 2 * wide);
    } else if (axis.filter == AXIS_AREA) {
        int64_t start = place * narrow, end = start + narrow;
        first = floor_divide(start, wide);
        last = floor_divide(end - 1, wide);
        first_weight = (first + 1) * wide - start;
        last_weight = end - last * wide;
    } else {
        int64_t before = floor_divide(twice_center - wide, 2 * wide);
        last_weight = twice_center - wide - before * 2 * wide;
        first_weight = 2 * wide - last_weight;
        int64_t low = axis.source_start - axis.anchor, high = low + axis.source_length - 1;
        int64_t under_center = floor_divide(twice_center, 2 * wide);
        if (under_center < low || under_center > high)
            low = high = under_center;
        first = max64(before, low);
        last = min64(before + 1, high);
    }
    if (first == last)
        first_weight = last_weight = total_weight(axis);
    return (struct taps){first + axis.anchor, last + axis.anchor, (uint32_t)first_weight,
                         (uint32_t)last_weight};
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
    return is_patch(area) &&
           min64(total_weight(resampler->y), rect_height(area) * resampler->y.scale.numerator) <=
               MAX_COLUMN_WEIGHT;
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
    /* Rows that nothing taps are not worth drawing. */
    bool skips_rows = resampler->y.filter == AXIS_NEAREST &&
                      rect_height(area) > (SPARSE_ROW_STEP - 1) * rect_height(out->area);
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
