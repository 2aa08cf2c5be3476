/* Fills and strokes against their definitions, worked out pixel by pixel with no spans. */
#include "base/color.h"
#include "raster/blocks/outline_cover.h"
#include "raster/brush.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PIXELS = 4096 };

#define BELOW 0xc0308050U

/* Often on a whole or half pixel, where rounding is on a knife's edge. */
static double random_coordinate(struct random *random, int64_t spread)
{
    static const int64_t divisors[] = {1, 1, 2, 997};
    int64_t divisor = divisors[random_word(random) % COUNT_OF(divisors)];
    return (double)random_between(random, -spread * divisor, spread * divisor) / (double)divisor;
}

static const struct outline *random_outline(struct random *random, struct arena *arena)
{
    static const int64_t spreads[] = {4, 60, 60, 300, 2000000};
    int64_t spread = spreads[random_word(random) % COUNT_OF(spreads)];
    struct pen pen = {0};
    pen_move(&pen, (struct point){random_coordinate(random, 40), random_coordinate(random, 40)});
    for (int64_t left = random_between(random, 0, 7); left > 0; left--) {
        struct point next = pen.position;
        uint32_t moves = random_word(random) % 8;
        if (moves > 1)
            next.x = random_coordinate(random, spread);
        if (moves != 0 && moves != 2)
            next.y = random_coordinate(random, spread);
        pen_line(&pen, next);
    }
    pen_close(&pen);
    return pen_finish(&pen, arena);
}

static struct stamp random_stamp(struct random *random, struct arena *arena)
{
    struct stamp stamp = {
        .kind = (enum stamp_kind)random_between(random, STAMP_FILL_EVEN_ODD, STAMP_STROKE),
        .pixel = random_pixel(random),
        .outline = random_outline(random, arena),
        .transform = affine_turn(random_word(random) % 3 ? 0 : random_coordinate(random, 2)),
    };
    struct settling settling = {.zoom = {1, 1}};
    settling.output_pixel.x = settling.output_pixel.y = 0.5 + fabs(random_coordinate(random, 30));
    if (random_word(random) % 3 == 0)
        settling.output_pixel.y = 0.5 + fabs(random_coordinate(random, 30));
    if (stamp.kind == STAMP_STROKE)
        stamp.radius = (struct point){1, 1};
    stamp_settle(&stamp, &settling, 1);
    return stamp;
}

static uint32_t defined_stroke_cover(const struct stamp *stamp, int64_t x, int64_t y)
{
    double stretch = stamp->radius.x / stamp->radius.y, nearest = INFINITY;
    for (size_t i = 0; i < stamp->outline->count; i++) {
        struct segment segment = stamp_segment(stamp, i);
        struct point from = {segment.from.x, segment.from.y * stretch};
        struct point step = {segment.to.x - from.x, segment.to.y * stretch - from.y}, unit = {1, 0};
        double length = sqrt(step.x * step.x + step.y * step.y);
        if (length > 1e-9)
            unit = (struct point){step.x / length, step.y / length};
        struct point to = {(double)x + 0.5 - from.x, ((double)y + 0.5) * stretch - from.y};
        double aside = to.y * unit.x - to.x * unit.y, along = to.x * unit.x + to.y * unit.y;
        double beyond = fmax(-along, along - length);
        nearest = fmin(nearest, beyond > 0 ? sqrt(aside * aside + beyond * beyond) : fabs(aside));
    }
    return (uint32_t)(255 * fmin(fmax(stamp->radius.x + 0.5 - nearest, 0), 1) + 0.5);
}

/* A pixel has 16 lines of 256 steps. */
static uint32_t defined_fill_cover(const struct stamp *stamp, int64_t x, int64_t y)
{
    int64_t winding = 0;
    for (size_t i = 0; i < stamp->outline->count; i++) {
        struct segment segment = stamp_segment(stamp, i);
        bool descends = segment.to.y > segment.from.y;
        struct point top = descends ? segment.from : segment.to;
        struct point bottom = descends ? segment.to : segment.from;
        int64_t end = min64(ceil64(bottom.y * 16 - 0.5), 16 * (y + 1));
        for (int64_t line = max64(ceil64(top.y * 16 - 0.5), 16 * y); line < end; line++) {
            double slope = (bottom.x - top.x) / (bottom.y - top.y);
            double crossing = top.x + (((double)line + 0.5) / 16 - top.y) * slope;
            int64_t steps_past = clamp64(256 * (x + 1) - floor64(crossing * 256 + 0.5), 0, 256);
            winding += descends ? steps_past : -steps_past;
        }
    }
    int64_t cover = llabs(winding);
    if (stamp->kind == STAMP_FILL_EVEN_ODD)
        cover = 4096 - llabs(cover % 8192 - 4096);
    return (uint32_t)((min64(cover, 4096) * 255 + 2048) / 4096);
}

static uint32_t defined_cover(const struct stamp *stamp, int64_t x, int64_t y)
{
    if (stamp->kind == STAMP_STROKE)
        return defined_stroke_cover(stamp, x, y);
    return defined_fill_cover(stamp, x, y);
}

static void spans_equal_the_definition(void **state)
{
    (void)state;
    static const int64_t widths[] = {1, 7, 63, 64, 65, 128, 300, MAX_PATCH_WIDTH};
    const struct scene scene = {0};
    struct brush *brushes[] = {brush_new(&scene, &portable_kernels),
                               brush_new(&scene, chosen_kernels())};
    struct random random = {31};
    for (int round = 0; round < 1200; round++) {
        struct arena arena = {0};
        struct stamp stamp = random_stamp(&random, &arena);
        int64_t width = widths[random_word(&random) % COUNT_OF(widths)];
        int64_t height = random_between(&random, 1, MAX_PIXELS / width);
        struct rect area = rect_at(random_between(&random, -40 - width, 40),
                                   random_between(&random, -40 - height, 40), width, height);
        uint32_t pixels[MAX_PIXELS];
        struct surface patch = surface_of(pixels, area);
        surface_fill(&patch, BELOW);
        brush_draw(brushes[round % 2], &stamp, (struct position){0, 0}, (struct position){1, 1},
                   &patch);
        for (int64_t y = area.top; y < area.bottom; y++) {
            for (int64_t x = area.left; x < area.right; x++) {
                bool in_box = rect_contains(stamp.box, rect_at(x, y, 1, 1));
                uint32_t source =
                    pixel_scale(stamp.pixel, in_box ? defined_cover(&stamp, x, y) : 0);
                if (*surface_at(&patch, x, y) != pixel_over(source, BELOW))
                    fail_msg("round %d differs at %d,%d", round, (int)x, (int)y);
            }
        }
        arena_free(&arena);
    }
    free(brushes[0]);
    free(brushes[1]);
}

static void assert_even_cover(const struct stamp *stamp, struct rect block, uint32_t cover)
{
    for (int64_t y = block.top; y < block.bottom; y++)
        for (int64_t x = block.left; x < block.right; x++)
            assert_int_equal(defined_cover(stamp, x, y), cover);
}

static void blocks_said_to_be_missed_or_covered_are_so(void **state)
{
    (void)state;
    enum { COLUMNS = 20 };
    int found[COVER_ALL + 1] = {0};
    struct random random = {32};
    for (int round = 0; round < 3000; round++) {
        struct arena arena = {0};
        struct stamp stamp = random_stamp(&random, &arena);
        struct rect block =
            rect_at(random_between(&random, -90, 0), random_between(&random, -60, 60),
                    random_between(&random, 1, 12), random_between(&random, 1, 12));
        int64_t width = rect_width(block);
        enum block_cover covers[COLUMNS];
        outline_cover_row(&stamp,
                          rect_at(block.left, block.top, COLUMNS * width, rect_height(block)),
                          width, covers);
        for (int i = 0; i < COLUMNS; i++) {
            found[covers[i]]++;
            if (covers[i] != COVER_SOME)
                assert_even_cover(&stamp, rect_moved(block, i * width, 0),
                                  covers[i] == COVER_ALL ? 255 : 0);
        }
        arena_free(&arena);
    }
    assert_true(found[COVER_ALL] > found[COVER_SOME] / 2);
    assert_true(found[COVER_NONE] > found[COVER_SOME]);
}

int run_outline_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_equal_the_definition),
        cmocka_unit_test(blocks_said_to_be_missed_or_covered_are_so),
    };
    return cmocka_run_group_tests_name("outlines", tests, NULL, NULL);
}
