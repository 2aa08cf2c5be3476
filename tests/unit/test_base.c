#include "base/color.h"
#include "base/error.h"
#include "base/names.h"
#include "base/packed_array.h"
#include "base/pipeline.h"
#include "files/shared_cache.h"
#include "geometry/rect_index.h"
#include "support.h"

static void scales_become_the_fractions_they_stand_for(void **state)
{
    (void)state;
    static const struct {
        double value;
        int64_t numerator, denominator;
    } cases[] = {{0.29, 29, 100}, {1.5, 3, 2},     {4096, 4096, 1},        {1.0 / 3, 1, 3},
                 {0.1, 1, 10},    {1.3, 13, 10},   {0.000001, 1, 1000000}, {0.3333333333, 1, 3},
                 {1, 1, 1},       {0.0625, 1, 16}, {0.333, 333, 1000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ratio ratio = ratio_near(cases[i].value);
        assert_int_equal(ratio.numerator, cases[i].numerator);
        assert_int_equal(ratio.denominator, cases[i].denominator);
    }
}

static void colours_are_read_in_every_spelling(void **state)
{
    (void)state;
    const struct {
        const char *text;
        uint32_t color;
    } cases[] = {{"#102030", rgba(16, 32, 48, 255)},
                 {"#80102030", rgba(16, 32, 48, 128)},
                 {"#f0A", rgba(255, 0, 170, 255)},
                 {"Teal", rgba(0, 128, 128, 255)},
                 {"#12345", 7},
                 {"102030", 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t color = 7;
        assert_int_equal(color_parse(cases[i].text, &color), cases[i].color != 7);
        assert_int_equal(color, cases[i].color);
    }
}

static void names_fold_in_any_script_and_slips_are_found(void **state)
{
    (void)state;
    struct arena arena = {0};
    assert_string_equal(name_fold_case(&arena, "Sol É КАРТА \xff"), "sol é карта \xff");
    const char *const names[] = {"Ground", "Collision", "Roof"};
    assert_string_equal(name_nearest("colision", names, 3), "Collision");
    assert_null(name_nearest("Water", names, 3));
    arena_free(&arena);
}

static void packed_arrays_give_back_values_of_every_width(void **state)
{
    (void)state;
    enum { LENGTH = 20500, STRETCH = 2500 };
    static const uint32_t masks[] = {0, 0xff, 0xffff, 0xffffffff};
    static uint32_t values[LENGTH], read[LENGTH];
    struct random random = {1};
    for (size_t i = 0; i < LENGTH; i++)
        if (i < LENGTH / 2 || random_word(&random) % 5 == 0)
            values[i] = random_word(&random) & masks[i / STRETCH % COUNT_OF(masks)];
    struct packed_array array = {0};
    while (array.count < LENGTH)
        packed_array_append(
            &array, values + array.count,
            (size_t)random_between(&random, 1, min64(3000, (int64_t)(LENGTH - array.count))));
    packed_array_seal(&array);
    for (int round = 0; round < 200; round++) {
        struct rect span = random_rect(&random, rect_at(0, 0, LENGTH, 1));
        packed_array_read(&array, (size_t)span.left, (size_t)rect_width(span), read);
        assert_memory_equal(read, values + span.left, (size_t)rect_width(span) * sizeof *read);
        assert_int_equal(packed_array_at(&array, (size_t)span.left), values[span.left]);
    }
    packed_array_free(&array);
}

static void the_index_finds_what_a_full_search_finds(void **state)
{
    (void)state;
    enum { COUNT = 700 };
    struct random random = {2};
    struct rect field = {-5000, -5000, 5000, 5000}, rects[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        struct rect place = random_rect(&random, field);
        rects[i] = i % 9 ? rect_at(place.left, place.top, (int64_t)i % 60, 40) : place;
    }
    struct arena arena = {0};
    const struct rect_index *index = rect_index_new(&arena, rects, COUNT);
    for (int round = 0; round < 200; round++) {
        struct rect area = random_rect(&random, field);
        uint32_t found[COUNT], expected[COUNT];
        size_t count = 0;
        for (uint32_t i = 0; i < COUNT; i++)
            if (rects_overlap(rects[i], area))
                expected[count++] = i;
        assert_int_equal(rect_index_search(index, area, found), count);
        assert_memory_equal(found, expected, count * sizeof *found);
    }
    arena_free(&arena);
}

struct relay {
    size_t slots[MAX_SLOTS];
    size_t in_order, stop_at;
};

static void put_square(void *context, struct job job)
{
    ((struct relay *)context)->slots[job.slot] = job.index * job.index;
}

static bool take_square(void *context, struct job job)
{
    struct relay *relay = context;
    relay->in_order += relay->slots[job.slot] == relay->in_order * relay->in_order;
    return job.index != relay->stop_at;
}

static void pipelines_keep_order_and_stop_when_told(void **state)
{
    (void)state;
    for (int threads = 1; threads < 40; threads += 3) {
        struct relay whole = {.stop_at = SIZE_MAX}, stopped = {.stop_at = 99};
        assert_true(
            pipeline_run(&(struct pipeline){500, threads, &whole, put_square, take_square}));
        assert_int_equal(whole.in_order, 500);
        assert_false(
            pipeline_run(&(struct pipeline){500, threads, &stopped, put_square, take_square}));
        assert_int_equal(stopped.in_order, 100);
    }
}

static void run_inner_pipeline(void *context, struct job job)
{
    struct relay *relay = &((struct relay *)context)[job.index];
    relay->stop_at = SIZE_MAX;
    pipeline_run(&(struct pipeline){job.index * job.index, 6, relay, put_square, take_square});
}

static void a_job_may_run_a_pipeline(void **state)
{
    (void)state;
    struct relay relays[40] = {0};
    pipeline_run(&(struct pipeline){COUNT_OF(relays), 6, relays, run_inner_pipeline, NULL});
    for (size_t i = 0; i < COUNT_OF(relays); i++)
        assert_int_equal(relays[i].in_order, i * i);
}

static void count_release(void *counts)
{
    ((int *)counts)[1]++;
}

static struct cached make_counted(void *counts)
{
    ((int *)counts)[0]++;
    return (struct cached){counts, 10, count_release};
}

static void the_cache_keeps_what_is_held_and_the_latest_of_the_rest(void **state)
{
    (void)state;
    static const char *const keys[] = {"a", "b", "a", "c", "a", "b"};
    int held[2] = {0}, others[3][2] = {0}; /* times made and released */
    struct shared_cache *cache = shared_cache_new(30);
    struct cache_entry *entry = shared_cache_hold(cache, "held", make_counted, held);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        cache_entry_drop(shared_cache_hold(cache, keys[i], make_counted, others[keys[i][0] - 'a']));
    assert_memory_equal(others, ((int[3][2]){{1, 0}, {2, 1}, {1, 1}}), sizeof others);
    assert_ptr_equal(cache_entry_value(entry), held);
    assert_int_equal(held[1], 0);
    cache_entry_drop(entry);
    shared_cache_free(cache);
    assert_int_equal(held[1], 1);
}

int run_base_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scales_become_the_fractions_they_stand_for),
        cmocka_unit_test(colours_are_read_in_every_spelling),
        cmocka_unit_test(names_fold_in_any_script_and_slips_are_found),
        cmocka_unit_test(packed_arrays_give_back_values_of_every_width),
        cmocka_unit_test(the_index_finds_what_a_full_search_finds),
        cmocka_unit_test(pipelines_keep_order_and_stop_when_told),
        cmocka_unit_test(a_job_may_run_a_pipeline),
        cmocka_unit_test(the_cache_keeps_what_is_held_and_the_latest_of_the_rest),
    };
    return cmocka_run_group_tests_name("base", tests, NULL, NULL);
}
