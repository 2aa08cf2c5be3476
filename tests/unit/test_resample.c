/* Each filter against its definition, worked out pixel by pixel. */
#include "base/color.h"
#include "base/intern_table.h"
#include "raster/resample.h"
#include "support.h"

#include <stdlib.h>

#define BACKGROUND 0x80402010U

/* All else is background. */
static const struct rect painted = {3, 2, 500, 420};

static uint32_t source_pixel(int64_t x, int64_t y)
{
    return rect_contains(painted, rect_at(x, y, 1, 1))
               ? premultiply((uint32_t)hash_mix((uint64_t)(x / 3) << 32, (uint64_t)y))
               : BACKGROUND;
}

static void draw_source(void *context, const struct surface *patch)
{
    (void)context;
    for (int64_t y = patch->area.top; y < patch->area.bottom; y++)
        for (int64_t x = patch->area.left; x < patch->area.right; x++)
            *surface_at(patch, x, y) = source_pixel(x, y);
}

static bool source_is_blank(void *context, struct rect area)
{
    (void)context;
    return !rects_overlap(area, painted);
}

/* How much source pixel `from` counts in output pixel `to`. */
static uint64_t defined_weight(struct resample_axis axis, int64_t from, int64_t to)
{
    int64_t n = axis.scale.numerator, d = axis.scale.denominator, center = (2 * to + 1) * d;
    if (axis.filter == AXIS_AREA)
        return (uint64_t)max64(0, min64((from + 1) * n, (to + 1) * d) - max64(from * n, to * d));
    if (axis.filter == AXIS_NEAREST)
        return center > 2 * from * n && center <= 2 * (from + 1) * n;
    center = clamp64(center, n, (2 * axis.source_length - 1) * n);
    return (uint64_t)max64(0, 2 * n - llabs(center - (2 * from + 1) * n));
}

static uint32_t defined_pixel(struct resample_axis across, struct resample_axis down, int64_t x,
                              int64_t y)
{
    struct rect near = {x * across.scale.denominator / across.scale.numerator,
                        y * down.scale.denominator / down.scale.numerator,
                        (x + 1) * across.scale.denominator / across.scale.numerator,
                        (y + 1) * down.scale.denominator / down.scale.numerator};
    near = rect_intersection(rect_grown(near, 2, 2),
                             rect_at(0, 0, across.source_length, down.source_length));
    uint64_t sums[4] = {0}, total = 0;
    for (int64_t from_y = near.top; from_y < near.bottom; from_y++) {
        for (int64_t from_x = near.left; from_x < near.right; from_x++) {
            uint64_t weight = defined_weight(across, from_x, x) * defined_weight(down, from_y, y);
            total += weight;
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += weight * channel_of(source_pixel(from_x, from_y), channel);
        }
    }
    uint32_t pixel = 0;
    for (int channel = 0; total && channel < 4; channel++)
        pixel |= (uint32_t)((sums[channel] + total / 2) / total) << 8 * channel;
    return pixel;
}

static void filters_equal_their_definitions(void **state)
{
    (void)state;
    enum { SOURCE_SIDE = 700, OUT_SIDE = 24 };
    /* The last three need large weights, more than a patch a pixel, and short patches. */
    static const struct ratio scales[] = {{1, 1},    {2, 1},
                                          {3, 2},    {13, 10},
                                          {1, 2},    {1, 16},
                                          {29, 100}, {333333, 1000000},
                                          {2, 641},  {1000003, 90000000}};
    struct resampler *resampler = allocate(1, sizeof *resampler);
    resampler->kernels = chosen_kernels();
    struct random random = {9};
    for (size_t round = 0; round < 3 * COUNT_OF(scales) * 3; round++) {
        enum filter filter = (enum filter)(round % 3);
        struct ratio x = scales[round / 3 % COUNT_OF(scales)];
        struct ratio y =
            round < 3 * COUNT_OF(scales) ? x : scales[random_word(&random) % COUNT_OF(scales)];
        resampler->x = resample_axis_for(filter, x, SOURCE_SIDE);
        resampler->y = resample_axis_for(filter, y, SOURCE_SIDE);
        struct rect all = rect_at(0, 0, SOURCE_SIDE * x.numerator / x.denominator,
                                  SOURCE_SIDE * y.numerator / y.denominator);
        struct rect place = round % 2 ? random_rect(&random, all) : all;
        uint32_t pixels[OUT_SIDE * OUT_SIDE];
        struct surface out = surface_of(
            pixels, rect_intersection(rect_at(place.left, place.top, OUT_SIDE, OUT_SIDE), all));
        resample(resampler,
                 &(struct resample_source){NULL, draw_source, source_is_blank, BACKGROUND}, &out);
        for (int64_t row = out.area.top; row < out.area.bottom; row++)
            for (int64_t column = out.area.left; column < out.area.right; column++)
                assert_int_equal(*surface_at(&out, column, row),
                                 defined_pixel(resampler->x, resampler->y, column, row));
    }
    free(resampler);
}

int run_resample_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(filters_equal_their_definitions)};
    return cmocka_run_group_tests_name("resample", tests, NULL, NULL);
}
