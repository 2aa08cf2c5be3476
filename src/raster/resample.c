#include "raster/resample.h"

#include <string.h>

/* A column's sum is 32 bits wide, so the weights in one patch add up to at most this. */
#define HEAVIEST_COLUMN (INT64_C(1) << 24)
/* Up to this total weight, a multiplication and a shift divide exactly. */
#define HEAVIEST_FOR_RECIPROCAL (UINT64_C(1) << 23)
enum { RECIPROCAL_BITS = 55, SPARSE_ROW_STEP = 4 };

struct resample_axis resample_axis_for(enum filter filter, struct ratio scale,
                                       int64_t source_length)
{
    struct resample_axis axis = {AXIS_AREA, scale, source_length};
    if (filter == FILTER_SMOOTH && scale.numerator > scale.denominator)
        axis.filter = AXIS_BILINEAR;
    else if (filter == FILTER_NEAREST || scale.denominator == 1)
        axis.filter = AXIS_NEAREST;
    return axis;
}

static int64_t total_weight(struct resample_axis axis)
{
    return axis.filter == AXIS_AREA       ? axis.scale.denominator
           : axis.filter == AXIS_BILINEAR ? 2 * axis.scale.numerator
                                          : 1;
}

/* In these sums a source pixel is `wide` long and an output pixel `narrow`. */
static struct taps taps_for(struct resample_axis axis, int64_t place)
{
    int64_t wide = axis.scale.numerator, narrow = axis.scale.denominator;
    int64_t twice_center = (2 * place + 1) * narrow, first, last, first_weight = 0, last_weight = 0;
    if (axis.filter == AXIS_NEAREST) {
        first = last = (twice_center - 1) / (2 * wide);
    } else if (axis.filter == AXIS_AREA) {
        int64_t start = place * narrow, end = start + narrow;
        first = start / wide;
        last = (end - 1) / wide;
        first_weight = (first + 1) * wide - start;
        last_weight = end - last * wide;
    } else {
        int64_t before = floor_divide(twice_center - wide, 2 * wide);
        last_weight = twice_center - wide - before * 2 * wide;
        first_weight = 2 * wide - last_weight;
        first = max64(before, 0);
        last = min64(before + 1, axis.source_length - 1);
    }
    if (first == last)
        first_weight = last_weight = total_weight(axis);
    return (struct taps){first, last, (uint32_t)first_weight, (uint32_t)last_weight};
}

static inline uint32_t weight_of(struct taps taps, int64_t place, uint32_t between)
{
    return place == taps.first  ? taps.first_weight
           : place == taps.last ? taps.last_weight
                                : between;
}

static struct rect footprint(const struct resampler *resampler, struct rect out)
{
    return (struct rect){taps_for(resampler->x, out.left).first,
                         taps_for(resampler->y, out.top).first,
                         taps_for(resampler->x, out.right - 1).last + 1,
                         taps_for(resampler->y, out.bottom - 1).last + 1};
}

static bool fits_patch(const struct resampler *resampler, struct rect area)
{
    return is_patch(area) &&
           min64(total_weight(resampler->y), rect_height(area) * resampler->y.scale.numerator) <=
               HEAVIEST_COLUMN;
}

/* Sums each column of the patch over those of its rows that `rows` taps. */
static void sum_columns(struct resampler *resampler, const struct surface *patch, struct taps rows)
{
    size_t width = (size_t)rect_width(patch->area);
    memset(resampler->column_sums, 0, 4 * width * sizeof *resampler->column_sums);
    for (int64_t y = max64(rows.first, patch->area.top);
         y <= min64(rows.last, patch->area.bottom - 1); y++)
        resampler->kernels->accumulate(resampler->column_sums,
                                       surface_at(patch, patch->area.left, y), width,
                                       weight_of(rows, y, (uint32_t)resampler->y.scale.numerator));
}

/* Adds those columns of `area` that `columns` taps to `sums`. */
static inline void sum_across(const struct resampler *resampler, struct rect area,
                              struct taps columns, uint64_t sums[4])
{
    for (int64_t x = max64(columns.first, area.left); x <= min64(columns.last, area.right - 1);
         x++) {
        uint64_t weight = weight_of(columns, x, (uint32_t)resampler->x.scale.numerator);
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += weight * resampler->column_sums[4 * (x - area.left) + channel];
    }
}

struct divisor {
    uint64_t value, reciprocal; /* 0 if the value is too large to have one */
};

static struct divisor divisor_for(const struct resampler *resampler)
{
    uint64_t total = (uint64_t)(total_weight(resampler->x) * total_weight(resampler->y));
    return (struct divisor){total, total <= HEAVIEST_FOR_RECIPROCAL
                                       ? ((UINT64_C(1) << RECIPROCAL_BITS) + total - 1) / total
                                       : 0};
}

static inline uint32_t mean_pixel(const uint64_t sums[4], struct divisor divisor)
{
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++) {
        uint64_t sum = sums[channel] + divisor.value / 2;
        uint64_t mean =
            divisor.reciprocal ? sum * divisor.reciprocal >> RECIPROCAL_BITS : sum / divisor.value;
        pixel |= (uint32_t)mean << 8 * channel;
    }
    return pixel;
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
    struct divisor divisor = divisor_for(resampler);
    struct rect area = patch->area;
    sum_columns(resampler, patch, rows);
    for (int64_t x = 0; x < count; x++) {
        uint64_t sums[4] = {0};
        sum_across(resampler, area, resampler->columns[x], sums);
        out[x] = mean_pixel(sums, divisor);
    }
}

static void resample_patch(struct resampler *resampler, const struct surface *patch,
                           const struct surface *out)
{
    int64_t width = rect_width(out->area);
    for (int64_t x = 0; x < width; x++)
        resampler->columns[x] = taps_for(resampler->x, out->area.left + x);
    struct taps previous = {.first = -1};
    for (int64_t y = out->area.top; y < out->area.bottom; y++) {
        struct taps rows = taps_for(resampler->y, y);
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
    uint64_t weight = weight_of(taps, start, between);
    if (end - start > 1)
        weight += (uint64_t)(end - start - 2) * between + weight_of(taps, end - 1, between);
    return weight;
}

/* Adds `area` to the sums of an output pixel that covers more than a patch. */
static void sum_large_pixel(struct resampler *resampler, const struct resample_source *source,
                            struct position pixel, struct rect area, uint64_t sums[4])
{
    struct taps columns = taps_for(resampler->x, pixel.x), rows = taps_for(resampler->y, pixel.y);
    if (is_blank(source, area)) {
        uint64_t weight = weight_between(columns, area.left, area.right, resampler->x) *
                          weight_between(rows, area.top, area.bottom, resampler->y);
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += weight * (source->background >> 8 * channel & 0xff);
    } else if (fits_patch(resampler, area)) {
        struct surface patch = surface_of(resampler->patch, area);
        source->draw(source->context, &patch);
        sum_columns(resampler, &patch, rows);
        sum_across(resampler, area, columns, sums);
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
    struct rect area = footprint(resampler, out->area);
    /* Rows that nothing taps are not worth drawing. */
    bool skips_rows = resampler->y.filter == AXIS_NEAREST &&
                      rect_height(area) > (SPARSE_ROW_STEP - 1) * rect_height(out->area);
    if (is_blank(source, area)) {
        surface_fill(out, source->background);
    } else if (fits_patch(resampler, area) && rect_width(out->area) <= LONGEST_PATCH_ROW &&
               !skips_rows) {
        struct surface patch = surface_of(resampler->patch, area);
        source->draw(source->context, &patch);
        resample_patch(resampler, &patch, out);
    } else if (rect_area(out->area) == 1) {
        uint64_t sums[4] = {0};
        sum_large_pixel(resampler, source, (struct position){out->area.left, out->area.top}, area,
                        sums);
        *out->pixels = mean_pixel(sums, divisor_for(resampler));
    } else {
        struct rect halves[2];
        rect_halve(out->area, !skips_rows && rect_width(area) >= rect_height(area), halves);
        for (int i = 0; i < 2; i++) {
            struct surface half = surface_part(out, halves[i]);
            resample(resampler, source, &half);
        }
    }
}
