/* Whole scenes, from every conformance map under random options. The general path with portable
 * kernels, drawn in one piece, defines the picture; every other way must give the same. */
#include "base/color.h"
#include "raster/picture.h"
#include "render/session.h"
#include "support.h"

#include <glob.h>
#include <string.h>

struct trial {
    const char *path;
    const struct scene *scene;
    const uint32_t *expected;
    struct random *random;
    struct arena *arena;
};

static struct scene_options random_options(struct random *random, const struct world *world)
{
    static const struct ratio scales[] = {{1, 1}, {1, 1},   {2, 1},  {3, 2}, {1, 2},
                                          {1, 4}, {13, 10}, {7, 10}, {5, 2}};
    static const uint32_t backgrounds[] = {0, 0, 0xff203040, 0x80ff8000};
    struct scene_options options = {.allow_missing = true};
    options.scale = scales[random_word(random) % COUNT_OF(scales)];
    options.tile_size = random_word(random) % 8 ? 0 : random_between(random, 8, 40);
    options.filter = (enum filter)random_between(random, FILTER_AREA, FILTER_SMOOTH);
    options.soft_edges = random_word(random) % 4 == 0;
    options.background = backgrounds[random_word(random) % COUNT_OF(backgrounds)];
    options.isometric = world->map_count == 1 &&
                        world->maps[0].map->grid.orientation == ORTHOGONAL &&
                        random_word(random) % 5 == 0;
    return options;
}

static void run_trial(const char *path, struct random *random, void (*check)(struct trial))
{
    struct error err;
    struct arena arena = {0};
    struct session *session =
        session_new(&(struct load_options){0}, &(struct scene_options){0}, NULL, 2);
    const struct world *world = loader_read_input(session->loader, path, &err);
    struct scene_options options = world ? random_options(random, world) : session->options;
    struct scene *scene = world ? scene_new(world, &options, session->images, &err) : NULL;
    if (scene) {
        struct rect all = rect_at(0, 0, scene->size.x, scene->size.y);
        struct surface whole =
            surface_of(arena_allocate(&arena, (size_t)rect_area(all), sizeof(uint32_t)), all);
        struct painter *painter = painter_new(scene, &portable_kernels);
        painter_draw(painter, &whole);
        painter_free(painter);
        check((struct trial){path, scene, whole.pixels, random, &arena});
    } else {
        fail_msg("%s", err.message);
    }
    scene_free(scene);
    session_free(session);
    arena_free(&arena);
}

static void try_every_map(uint64_t seed, void (*check)(struct trial))
{
    glob_t maps;
    assert_int_equal(glob("testdata/{samples/*.tmx,conformance/{core,layers,objects}/*.tmx,"
                          "conformance/worlds/*/*.world}",
                          GLOB_BRACE, NULL, &maps),
                     0);
    assert_in_range(maps.gl_pathc, 150, SIZE_MAX);
    struct random random = {seed};
    for (size_t i = 0; i < maps.gl_pathc; i++)
        for (int round = 0; round < (strstr(maps.gl_pathv[i], "samples") ? 8 : 1); round++)
            run_trial(maps.gl_pathv[i], &random, check);
    globfree(&maps);
}

static void draw_in_random_pieces(struct painter *painter, struct random *random,
                                  struct surface out, int cuts)
{
    if (!cuts || rect_area(out.area) == 1) {
        painter_draw(painter, &out);
        return;
    }
    struct rect first = out.area, second = out.area;
    if (rect_height(first) == 1 || (rect_width(first) > 1 && random_word(random) % 2))
        first.right = second.left = random_between(random, first.left + 1, first.right - 1);
    else
        first.bottom = second.top = random_between(random, first.top + 1, first.bottom - 1);
    draw_in_random_pieces(painter, random, surface_part(&out, second), cuts - 1);
    draw_in_random_pieces(painter, random, surface_part(&out, first), cuts - 1);
}

static void check_cuts(struct trial trial)
{
    struct rect all = rect_at(0, 0, trial.scene->size.x, trial.scene->size.y);
    struct surface out =
        surface_of(arena_allocate(trial.arena, (size_t)rect_area(all), sizeof(uint32_t)), all);
    struct painter *painter = painter_new(trial.scene, chosen_kernels());
    draw_in_random_pieces(painter, trial.random, out, 7);
    painter_free(painter);
    if (memcmp(out.pixels, trial.expected, (size_t)rect_area(all) * sizeof(uint32_t)) != 0)
        fail_msg("%s: the cuts show", trial.path);
}

static void check_files(struct trial trial)
{
    struct error err;
    const char *alone = scratch_file(trial.arena), *threaded = scratch_file(trial.arena);
    int threads = (int)random_between(trial.random, 2, 9);
    assert_true(write_scene(trial.scene, &(struct encode_options){.threads = 1}, alone, &err));
    assert_true(
        write_scene(trial.scene, &(struct encode_options){.threads = threads}, threaded, &err));
    struct bytes first = read_file(trial.arena, alone), second = read_file(trial.arena, threaded);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.items, second.items, first.count);

    struct position size = trial.scene->size;
    const uint32_t *colors = read_png(trial.arena, threaded, size);
    for (int64_t i = 0; i < size.x * size.y; i++)
        if (colors[i] != unpremultiply(trial.expected[i]))
            fail_msg("%s: the file differs at %d,%d", trial.path, (int)(i % size.x),
                     (int)(i / size.x));
}

static void any_cut_gives_the_same_pixels(void **state)
{
    (void)state;
    try_every_map(10, check_cuts);
}

static void files_hold_those_pixels_whatever_the_shortcuts_and_threads(void **state)
{
    (void)state;
    try_every_map(1000000, check_files);
}

int run_scene_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_gives_the_same_pixels),
        cmocka_unit_test(files_hold_those_pixels_whatever_the_shortcuts_and_threads),
    };
    return cmocka_run_group_tests_name("scenes", tests, NULL, NULL);
}
