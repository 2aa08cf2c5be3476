#include "base/color.h"
#include "raster/blend.h"
#include "raster/kernels.h"
#include "support.h"

#include <math.h>
#include <string.h>

/* Buffers are compared whole, so that a kernel that writes past its count is caught. */
enum { LONGEST = 70, ROOM = 4 * LONGEST + 16 };

static const struct kernels *vector_kernels_or_skip(void)
{
    const struct kernels *kernels = avx2_kernels();
    if (!kernels)
        skip();
    return kernels ? kernels : &portable_kernels;
}

static void scaling_rounds_to_nearest_and_straightening_undoes_it(void **state)
{
    (void)state;
    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        for (uint32_t value = 0; value < 256; value++) {
            uint32_t pixel = premultiply(rgba(value, value, value, alpha));
            uint32_t expected = (uint32_t)lround(value * alpha / 255.0);
            assert_int_equal(pixel, rgba(expected, expected, expected, alpha));
            assert_int_equal(premultiply(unpremultiply(pixel)), pixel);
        }
    }
    assert_int_equal(unpremultiply(premultiply(rgba(200, 100, 0, 128))), rgba(199, 100, 0, 128));
}

static void vector_rows_equal_portable_ones(void **state)
{
    (void)state;
    const struct kernels *both[] = {&portable_kernels, vector_kernels_or_skip()};
    struct random random = {6};
    for (int round = 0; round < 3000; round++) {
        size_t count = (size_t)random_between(&random, 0, LONGEST);
        uint32_t weight = random_word(&random) >> 10, source[ROOM];
        uint8_t cover[ROOM];
        struct {
            uint32_t over[ROOM], painted[ROOM], sums[ROOM];
            unsigned char rgb[ROOM], rgba[ROOM];
        } out[2] = {0};
        for (size_t i = 0; i < ROOM; i++) {
            source[i] = random_pixel(&random) | (round % 5 ? 0 : COLOR_OPAQUE);
            cover[i] = (uint8_t)(round % 7 ? alpha_of(source[i]) : 0);
            out[0].over[i] = out[0].painted[i] = out[0].sums[i] = random_pixel(&random);
        }
        out[1] = out[0];
        for (int k = 0; k < 2; k++) {
            both[k]->over(out[k].over + 1, source, count);
            both[k]->paint(out[k].painted + 1, source[0], count);
            both[k]->paint_masked(out[k].painted + 2, source[1], cover, count);
            both[k]->accumulate(
                out[k].sums,
                &(struct surface){source, round % 2,
                                  rect_at(5, 5, (int64_t)count, round % 2 ? 3 : round % 600)},
                weight);
            both[k]->pack_rgb(out[k].rgb + 1, source, count);
            both[k]->pack_rgba(out[k].rgba + 1, source, count);
        }
        assert_memory_equal(&out[0], &out[1], sizeof out[0]);
    }
}

static void vector_averages_equal_portable_ones_even_on_a_tie(void **state)
{
    (void)state;
    const struct kernels *vector = vector_kernels_or_skip();
    struct random random = {12};
    for (int round = 0; round < 100000; round++) {
        int64_t unit = random_between(&random, 1, 1 << round % 21);
        uint32_t down = (uint32_t)random_between(&random, 1, 1 << round % 23), sums[4 * 4];
        struct taps taps = {7, 7 + round % 4, (uint32_t)unit, (uint32_t)unit};
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            sums[i] = down * (random_word(&random) % 255) + (round % 3 ? down / 2 : 0);
        struct weighted_row row = {sums, 7, (uint32_t)unit,
                                   (uint64_t)(unit * (round % 4 + 1) * down)};
        uint32_t expected, got;
        portable_kernels.average(&expected, row, &taps, 1);
        vector->average(&got, row, &taps, 1);
        assert_int_equal(got, expected);
    }
}

static void vector_running_sums_equal_portable_ones(void **state)
{
    (void)state;
    const struct kernels *both[] = {&portable_kernels, vector_kernels_or_skip()};
    struct random random = {14};
    for (int round = 0; round < 2000; round++) {
        uint32_t pixels[ROOM], sums[2][ROOM] = {0};
        for (size_t i = 0; i < ROOM; i++)
            pixels[i] = round % 5 ? random_pixel(&random) : COLOR_WHITE;
        size_t count = (size_t)random_between(&random, 0, LONGEST);
        struct row_weights weights = {
            .count = round % 3 ? random_between(&random, 1, 5) : MAX_SUMMED_ROWS,
            .first = (uint32_t)random_between(&random, 0, MAX_ROW_WEIGHT),
            .between = (uint32_t)random_between(&random, 0, MAX_ROW_WEIGHT),
            .last = (uint32_t)random_between(&random, 0, MAX_ROW_WEIGHT),
        };
        for (int k = 0; k < 2; k++)
            both[k]->sum_running(sums[k], pixels, 1, count, &weights);
        assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
    }
}

/* Two blocks of two columns make one pixel. Their running sums wrap round. */
static void averages_between_edges_are_the_weighted_means(void **state)
{
    (void)state;
    const struct kernels *both[] = {&portable_kernels, chosen_kernels()};
    struct random random = {15};
    for (int round = 0; round < 50000; round++) {
        int64_t between = random_between(&random, 1, 1 << round % 17);
        int64_t cut = random_between(&random, 0, between),
                last = random_between(&random, 1, between);
        uint32_t down = (uint32_t)random_between(&random, 1, 1 << round % 21), sums[2][3 * 4] = {0};
        int64_t weights[] = {between - cut, between, between, last};
        struct summed_block blocks[] = {{.sums = sums[0]}, {.sums = sums[1]}};
        uint64_t expected[4] = {0};
        for (int channel = 0; channel < 4; channel++) {
            for (int x = 0; x < 4; x++) {
                uint32_t column = down * (random_word(&random) % 255) + (round % 3 ? down / 2 : 0);
                uint32_t *sum = &sums[x / 2][4 * (x % 2) + channel];
                sum[4] = sum[0] + column;
                expected[channel] += 2 * (uint64_t)weights[x] * column;
            }
            blocks[0].before[channel] = random_word(&random);
            blocks[1].before[channel] = blocks[0].before[channel] + sums[0][8 + channel];
        }
        struct pixel_edge edges[] = {{0, 0, (uint32_t)cut}, {1, 1, (uint32_t)last}};
        double partial_sums[4];
        uint64_t total = 2 * (uint64_t)(3 * between - cut + last) * down;
        struct summed_row row = {blocks, edges, (double)between, total, partial_sums, false};
        uint32_t pixel;
        both[round % 2]->average_between(NULL, &row, 1);
        row.continues = true;
        both[round % 2]->average_between(&pixel, &row, 1);
        assert_int_equal(pixel, mean_pixel(expected, total));
    }
}

/* Sums lie at and beside the halfway marks, and totals on both sides of what words can hold. */
static void vector_means_of_a_row_equal_the_portable_ones(void **state)
{
    (void)state;
    enum { COUNT = 11, STEP = 2, COLUMNS = COUNT * STEP + 1 };
    const struct kernels *both[] = {&portable_kernels, vector_kernels_or_skip()};
    struct random random = {31};
    for (int round = 0; round < 20000; round++) {
        uint32_t between = (uint32_t)random_between(&random, 1, round % 2 ? 1 : 3000);
        uint32_t down = (uint32_t)random_between(&random, 2, round % 2 ? 4000000 : 3000);
        uint32_t sums[4 * (COLUMNS + 1)] = {0};
        for (size_t i = 4; i < COUNT_OF(sums); i++) {
            int64_t near_half = down / 2 * random_between(&random, 1, 509);
            sums[i] = sums[i - 4] + (uint32_t)(near_half + random_between(&random, -1, 1));
        }
        struct summed_block block = {{random_word(&random)}, sums};
        struct pixel_edge edges[COUNT + 1];
        uint32_t cut = (uint32_t)random_between(&random, 0, between);
        for (uint32_t i = 0; i <= COUNT; i++)
            edges[i] = (struct pixel_edge){0, i * STEP, cut};
        struct summed_row row = {&block, edges, between, (uint64_t)STEP * between * down,
                                 NULL,   false};
        uint32_t out[2][COUNT];
        for (int i = 0; i < 2; i++)
            both[i]->average_between(out[i], &row, COUNT);
        assert_memory_equal(out[0], out[1], sizeof out[0]);
    }
}

static void vector_interpolation_equals_the_portable_one(void **state)
{
    (void)state;
    const struct kernels *both[] = {&portable_kernels, vector_kernels_or_skip()};
    struct random random = {9};
    for (int round = 0; round < 3000; round++) {
        uint32_t pixels[ROOM], out[2][ROOM] = {0};
        for (size_t i = 0; i < ROOM; i++)
            pixels[i] = random_pixel(&random);
        struct sprite sprite = {random_between(&random, 1, 16), random_between(&random, 1, 16),
                                .pixels = pixels};
        struct point ends[2];
        for (int i = 0; i < 2; i++)
            ends[i] =
                (struct point){(double)random_between(&random, 1, 997 * sprite.width - 1) / 997,
                               (double)random_between(&random, 1, 997 * sprite.height - 1) / 997};
        int64_t first = random_between(&random, -5000, 5000),
                count = random_between(&random, 1, LONGEST);
        struct point step = {(ends[1].x - ends[0].x) / (double)count,
                             (ends[1].y - ends[0].y) / (double)count};
        struct sprite_line line = {
            &sprite,
            {ends[0].x - (double)first * step.x, ends[0].y - (double)first * step.y},
            step};
        for (int i = 0; i < 2; i++)
            both[i]->interpolate(out[i], line, first, (size_t)count);
        assert_memory_equal(out[0], out[1], sizeof out[0]);
    }
}

static void vector_straightening_is_exact_for_every_pixel(void **state)
{
    (void)state;
    const struct kernels *vector = vector_kernels_or_skip();
    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        uint32_t pixels[256], colors[256];
        for (uint32_t value = 0; value < 256; value++)
            pixels[value] = rgba(value % (alpha + 1), alpha, 0, alpha);
        vector->pack_rgba((unsigned char *)colors, pixels, 256);
        for (int i = 0; i < 256; i++)
            assert_int_equal(colors[i], unpremultiply(pixels[i]));
    }
}

static void blits_equal_blending_every_pixel(void **state)
{
    (void)state;
    enum { WIDTH = 41, HEIGHT = 9 };
    struct random random = {7};
    for (int round = 0; round < 500; round++) {
        uint32_t art[HEIGHT][WIDTH] = {{0}}, out[2][HEIGHT][WIDTH], expected[HEIGHT][WIDTH];
        struct sprite_row rows[HEIGHT];
        struct rect part = random_rect(&random, rect_at(0, 0, WIDTH, HEIGHT));
        for (int y = 0; y < HEIGHT; y++) {
            struct rect span = random_rect(&random, rect_at(0, 0, WIDTH, 1));
            rows[y] = (struct sprite_row){(int32_t)span.left, (int32_t)span.right, y % 2};
            for (int x = 0; x < WIDTH; x++) {
                if (x >= span.left && x < span.right)
                    art[y][x] = random_pixel(&random) | (rows[y].opaque ? COLOR_OPAQUE : 0);
                out[0][y][x] = out[1][y][x] = random_pixel(&random);
                expected[y][x] = pixel_over(
                    rect_contains(part, rect_at(x, y, 1, 1)) ? art[y][x] : 0, out[0][y][x]);
            }
        }
        struct sprite sprite = {
            .width = WIDTH, .height = HEIGHT, .pixels = (uint32_t *)art, .rows = rows};
        for (int k = 0; k < 2; k++) {
            (k ? chosen_kernels() : &portable_kernels)
                ->blit((uint32_t *)out[k] + part.top * WIDTH + part.left, WIDTH, &sprite, part);
            assert_memory_equal(out[k], expected, sizeof expected);
        }
    }
}

/* The choice of RGB for a whole picture rests on the first of these. */
static void blend_modes_keep_pixels_opaque_and_premultiplied(void **state)
{
    (void)state;
    struct random random = {8};
    for (int round = 0; round < 100000; round++) {
        uint32_t source = random_pixel(&random), below = random_pixel(&random), out = below;
        blend_row(&out, &source, 1,
                  (enum blend_mode)random_between(&random, BLEND_ADD, BLEND_EXCLUSION),
                  (uint32_t)round % 256);
        assert_in_range(alpha_of(out), alpha_of(below), 255);
        for (int channel = 0; channel < 3; channel++)
            assert_in_range(channel_of(out, channel), 0, alpha_of(out));
    }
}

int run_kernel_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_rounds_to_nearest_and_straightening_undoes_it),
        cmocka_unit_test(vector_rows_equal_portable_ones),
        cmocka_unit_test(vector_averages_equal_portable_ones_even_on_a_tie),
        cmocka_unit_test(vector_running_sums_equal_portable_ones),
        cmocka_unit_test(averages_between_edges_are_the_weighted_means),
        cmocka_unit_test(vector_means_of_a_row_equal_the_portable_ones),
        cmocka_unit_test(vector_interpolation_equals_the_portable_one),
        cmocka_unit_test(vector_straightening_is_exact_for_every_pixel),
        cmocka_unit_test(blits_equal_blending_every_pixel),
        cmocka_unit_test(blend_modes_keep_pixels_opaque_and_premultiplied),
    };
    return cmocka_run_group_tests_name("kernels", tests, NULL, NULL);
}
