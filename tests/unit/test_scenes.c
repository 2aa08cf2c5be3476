/* Whole scenes, from every conformance map under random options. The general path with portable
 * kernels, drawn in one piece, defines the picture; every other way must give the same. */
#include "base/color.h"
#include "files/file_source.h"
#include "raster/painter.h"
#include "raster/pick.h"
#include "render/session.h"
#include "scene/visit.h"
#include "support.h"

#include <glob.h>
#include <math.h>
#include <string.h>

struct trial {
    const char *path;
    const struct scene *scene;
    const uint32_t *expected;
    struct random *random;
    struct arena *arena;
    struct scene_request *request; /* of the scene */
};

static bool one_in(struct random *random, uint32_t count)
{
    return random_word(random) % count == 0;
}

static void add_random_extras(struct random *random, const struct world *world,
                              struct scene_options *options)
{
    static struct added_sprite sprite = {{.path = "testdata/recipes/levels/player.png"}, {0, 0}, 1};
    static struct position first_cell;
    const struct map *map = world->maps[0].map;
    bool is_plain = world->map_count == 1 && !map->infinite;
    if (is_plain && !options->isometric && one_in(random, 3)) {
        options->overrides_orientation = true;
        options->orientation = (enum orientation)random_between(random, ORTHOGONAL, OBLIQUE);
    }
    bool has_corners = options->isometric ||
                       (world->map_count == 1 && scene_grid(options, map).orientation == ISOMETRIC);
    options->origin = has_corners && one_in(random, 2) ? ORIGIN_LEFT : ORIGIN_TOP;
    options->sorts_by_depth = one_in(random, 2);
    options->framing.bounds = one_in(random, 4) ? BOUNDS_MAP : BOUNDS_TILED;
    options->overlays.grid = one_in(random, 5);
    options->overlays.coordinates = one_in(random, 8);
    options->overlays.collision = options->overlays.names = one_in(random, 4);
    if (is_plain && one_in(random, 3)) {
        options->sprites.items = &sprite;
        options->overlays.highlights.items = &first_cell;
        options->sprites.count = options->overlays.highlights.count = 1;
    }
}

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
    add_random_extras(random, world, &options);
    return options;
}

static struct scene *build(const struct scene_request *request)
{
    struct error err;
    struct scene *scene = scene_of_request(request, &err);
    if (!scene)
        fail_msg("%s", err.message);
    return scene;
}

static const uint32_t *draw_whole(const struct scene *scene, struct arena *arena)
{
    struct rect all = rect_at(0, 0, scene->view.size.x, scene->view.size.y);
    struct surface whole =
        surface_of(arena_allocate(arena, (size_t)rect_area(all), sizeof(uint32_t)), all);
    struct painter *painter = painter_new(scene, &portable_kernels);
    painter_draw(painter, &whole);
    painter_free(painter);
    return whole.pixels;
}

/* Checks the scene of the request's present options. */
static void check_request(struct trial trial, void (*check)(struct trial))
{
    struct scene *scene = build(trial.request);
    trial.scene = scene;
    trial.expected = draw_whole(scene, trial.arena);
    check(trial);
    scene_free(scene);
}

static void run_trial(const char *path, struct random *random, void (*check)(struct trial))
{
    struct error err;
    struct arena arena = {0};
    struct session *session =
        session_new(&(struct session_options){.files = &disk_files, .threads = 2}, NULL);
    if (!session_load(session, path, &err))
        fail_msg("%s", err.message);
    struct scene_request request = session_request(session);
    request.options = random_options(random, session->world);
    check_request((struct trial){path, NULL, NULL, random, &arena, &request}, check);
    session_free(session);
    arena_free(&arena);
}

static void try_every_map(uint64_t seed, void (*check)(struct trial))
{
    glob_t maps;
    assert_int_equal(glob("testdata/{samples/*.tmx,recipes/{levels,rooms}/*.tmj,"
                          "conformance/{core,layers,objects}/*.tmx,"
                          "conformance/worlds/*/*.world}",
                          GLOB_BRACE, NULL, &maps),
                     0);
    assert_in_range(maps.gl_pathc, 150, SIZE_MAX);
    struct random random = {seed};
    for (size_t i = 0; i < maps.gl_pathc; i++)
        for (int round = 0; round < (strstr(maps.gl_pathv[i], "conformance") ? 1 : 4); round++)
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
    struct rect all = rect_at(0, 0, trial.scene->view.size.x, trial.scene->view.size.y);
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

    struct position size = trial.scene->view.size;
    const uint32_t *colors = read_png(trial.arena, threaded, size);
    for (int64_t i = 0; i < size.x * size.y; i++)
        if (colors[i] != unpremultiply(trial.expected[i]))
            fail_msg("%s: the file differs at %d,%d", trial.path, (int)(i % size.x),
                     (int)(i / size.x));
}

/* `corner` is where the scene's pixels should lie in those of the whole. */
static void compare_with_whole(struct trial whole, const struct scene *part, struct position corner)
{
    const uint32_t *pixels = draw_whole(part, whole.arena);
    struct rect all = rect_at(0, 0, whole.scene->view.size.x, whole.scene->view.size.y);
    for (int64_t y = corner.y; y < corner.y + part->view.size.y; y++) {
        for (int64_t x = corner.x; x < corner.x + part->view.size.x; x++, pixels++) {
            /* The picture's last, partial pixels are dropped from the whole, but not from a part.
             */
            if (x == all.right || y == all.bottom)
                continue;
            bool inside = rect_contains(all, rect_at(x, y, 1, 1));
            if (*pixels != (inside ? whole.expected[y * all.right + x] : part->background))
                fail_msg("%s: a part differs from the whole at %d,%d", whole.path, (int)x, (int)y);
        }
    }
    check_files((struct trial){whole.path, part, pixels - part->view.size.x * part->view.size.y,
                               whole.random, whole.arena, whole.request});
}

static void check_crop(struct trial trial)
{
    struct ratio x = trial.scene->view.scale_x, y = trial.scene->view.scale_y;
    struct rect view = trial.scene->view.area;
    /* Crops start on whole output pixels, and may run past the picture on any side. */
    struct position step = {x.denominator, y.denominator};
    struct rect all = rect_in_steps(rect_moved(view, -view.left, -view.top), step);
    struct rect steps =
        random_rect(trial.random, one_in(trial.random, 3) ? rect_grown(all, 9, 9) : all);
    if (!rects_overlap(steps, all))
        steps = rect_union(steps, all);
    trial.request->options.framing.crop = rect_magnified(steps, step);
    trial.request->options.is_last = one_in(trial.random, 2);
    struct scene *part = build(trial.request);
    assert_int_equal(part->view.size.x, rect_width(steps) * x.numerator);
    assert_int_equal(part->view.size.y, rect_height(steps) * y.numerator);
    compare_with_whole(trial, part,
                       (struct position){steps.left * x.numerator, steps.top * y.numerator});
    scene_free(part);
}

/* The block filter serves these, whole or cropped. */
static void check_shrinking(struct trial trial)
{
    struct scene_options *options = &trial.request->options;
    int64_t denominator = random_between(trial.random, 2, one_in(trial.random, 2) ? 12 : 5000);
    int64_t numerator = ceil_divide(denominator - 1, random_between(trial.random, 1, 40));
    options->scale = ratio_of(numerator, denominator);
    options->tile_size = one_in(trial.random, 6) ? random_between(trial.random, 1, 7) : 0;
    options->filter = FILTER_AREA;
    options->isometric = false;
    options->origin = ORIGIN_TOP;
    check_request(trial, check_files);
    struct rect view = trial.scene->view.flat_area;
    view = rect_moved(view, -view.left, -view.top);
    options->framing.crop = rect_grown(random_rect(trial.random, view), 45, 45);
    check_request(trial, check_files);
}

static void check_viewport(struct trial trial)
{
    if (world_has_parallax(&trial.request->world))
        return;
    struct position size = {random_between(trial.random, 1, trial.scene->view.size.x + 40),
                            random_between(trial.random, 1, trial.scene->view.size.y + 40)};
    trial.request->options.framing.viewport = size;
    struct scene *part = build(trial.request);
    assert_memory_equal(&part->view.size, &size, sizeof size);
    struct affine of_whole = trial.scene->view.world_to_output,
                  of_part = part->view.world_to_output;
    struct position corner = {llround(of_whole.dx - of_part.dx), llround(of_whole.dy - of_part.dy)};
    assert_in_range(2 * corner.x + size.x - trial.scene->view.size.x + 2, 0, 4);
    assert_in_range(2 * corner.y + size.y - trial.scene->view.size.y + 2, 0, 4);
    compare_with_whole(trial, part, corner);
    scene_free(part);
}

struct coverage {
    bool *seen;
    int64_t width;
};

static void cover(void *context, const struct shown_stamp *shown)
{
    const struct coverage *coverage = context;
    struct rect box = shown->box;
    for (int64_t y = box.top; y < box.bottom; y++)
        memset(coverage->seen + y * coverage->width + box.left, true, (size_t)rect_width(box));
}

static void check_coverage(struct trial trial)
{
    struct position size = trial.scene->view.size;
    struct coverage coverage = {
        arena_allocate(trial.arena, (size_t)(size.x * size.y), sizeof(bool)), size.x};
    struct rect area = random_rect(trial.random, rect_at(0, 0, size.x, size.y));
    scene_visit(trial.scene, area, VISIT_ALL, cover, &coverage);
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++)
            if (trial.expected[y * size.x + x] != trial.scene->background &&
                !coverage.seen[y * size.x + x])
                fail_msg("%s: nothing is visited at %d,%d", trial.path, (int)x, (int)y);
}

static void check_visits(struct trial trial)
{
    trial.request->options.overlays = (struct overlays){0};
    check_request(trial, check_coverage);
}

static void check_hits(struct trial trial)
{
    struct position size = trial.scene->view.size;
    for (int i = 0; i < 40; i++) {
        struct position at = {random_between(trial.random, 0, size.x - 1),
                              random_between(trial.random, 0, size.y - 1)};
        if (!scene_pick(trial.scene, at).source != !trial.expected[at.y * size.x + at.x])
            fail_msg("%s: the pick at %d,%d is wrong", trial.path, (int)at.x, (int)at.y);
    }
}

static void check_picks(struct trial trial)
{
    struct scene_options *options = &trial.request->options;
    options->overlays = (struct overlays){0};
    options->background = 0;
    options->filter = FILTER_NEAREST;
    /* The view samples the flat picture at working pixels, so only whole scales match exactly. */
    if (options->isometric) {
        options->tile_size = 0;
        options->scale = (struct ratio){2, 1};
    }
    check_request(trial, check_hits);
}

static struct rect ink_box(const uint32_t *pixels, struct position size)
{
    struct rect box = {0};
    for (int64_t i = 0; i < size.x * size.y; i++)
        if (pixels[i])
            box = rect_union(box, rect_at(i % size.x, i / size.x, 1, 1));
    return box;
}

static void check_content(struct trial trial)
{
    enum { MARGIN = 8 };
    struct scene_options *options = &trial.request->options;
    *options = (struct scene_options){.framing.bounds = BOUNDS_CONTENT,
                                      .allow_missing = true,
                                      .filter = FILTER_NEAREST,
                                      .overrides_orientation = options->overrides_orientation,
                                      .orientation = options->orientation};
    struct error err;
    struct scene *scene = scene_of_request(trial.request, &err);
    if (!scene) {
        assert_non_null(strstr(err.message, "nothing is drawn"));
        return;
    }
    /* The same scene with room round it shows anything that the bounds would cut off. */
    struct rect tight = rect_at(MARGIN, MARGIN, scene->view.size.x, scene->view.size.y);
    bool endless = false, exact = !scene->animations.count;
    for (size_t i = 0; i < scene->pass_count; i++) {
        endless |= scene->passes[i].repeat_x || scene->passes[i].repeat_y;
        exact &= pass_fit(&scene->passes[i]) != FIT_FREE;
    }
    scene->view.flat_area = scene->view.area = rect_grown(scene->view.area, MARGIN, MARGIN);
    scene->view.anchor = (struct position){scene->view.area.left, scene->view.area.top};
    scene->view.size =
        (struct position){rect_width(scene->view.area), rect_height(scene->view.area)};
    struct rect ink = ink_box(draw_whole(scene, trial.arena), scene->view.size);
    if (!endless && !rect_is_empty(ink) &&
        (!rect_contains(tight, ink) || (exact && !rect_contains(ink, tight))))
        fail_msg("%s: the bounds are not those of the content", trial.path);
    scene_free(scene);
}

static void any_crop_equals_that_part_of_the_whole(void **state)
{
    (void)state;
    try_every_map(20, check_crop);
}

static void any_viewport_equals_the_middle_of_the_whole(void **state)
{
    (void)state;
    try_every_map(3000, check_viewport);
}

static void visits_cover_all_that_is_drawn(void **state)
{
    (void)state;
    try_every_map(40000, check_visits);
}

static void a_pick_hits_exactly_where_something_is_drawn(void **state)
{
    (void)state;
    try_every_map(500000, check_picks);
}

static void content_bounds_hold_all_and_no_more(void **state)
{
    (void)state;
    try_every_map(6000000, check_content);
}

static void the_middle_of_a_cell_is_in_that_cell_and_next_to_its_neighbors(void **state)
{
    (void)state;
    struct random random = {7};
    for (int round = 0; round < 5000; round++) {
        struct grid grid = {.orientation = (enum orientation)(round % (OBLIQUE + 1)), .rows = 9};
        grid.tile_width = 2 * random_between(&random, 8, 30);
        grid.tile_height = 2 * random_between(&random, 8, 30);
        grid.stagger_x = one_in(&random, 2);
        grid.stagger_even = one_in(&random, 2);
        grid.hex_side = 2 * random_between(&random, 1, 6);
        grid.skew_x = random_between(&random, -9, 9);
        grid.origin_left = grid.orientation == ISOMETRIC && one_in(&random, 2);
        struct rect place = random_rect(&random, (struct rect){-50, -50, 50, 50});
        struct position cell = {place.left, place.top}, neighbors[MAX_CELL_NEIGHBORS];
        struct point middle = grid_cell_middle(&grid, point_of(cell));
        size_t count = grid_neighbors(&grid, cell, neighbors);
        /* The shared edge is half way between two middles. */
        for (size_t i = 0; i < count; i++) {
            struct point other = grid_cell_middle(&grid, point_of(neighbors[i]));
            for (int percent = 48; percent <= 52; percent += 4) {
                struct point at = {middle.x + (other.x - middle.x) * percent / 100,
                                   middle.y + (other.y - middle.y) * percent / 100};
                struct position found = grid_cell_at(&grid, at);
                assert_memory_equal(&found, percent < 50 ? &cell : &neighbors[i], sizeof found);
            }
        }
    }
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

static void shrunken_files_hold_those_pixels_at_any_scale(void **state)
{
    (void)state;
    try_every_map(70000000, check_shrinking);
}

int run_scene_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_gives_the_same_pixels),
        cmocka_unit_test(files_hold_those_pixels_whatever_the_shortcuts_and_threads),
        cmocka_unit_test(shrunken_files_hold_those_pixels_at_any_scale),
        cmocka_unit_test(any_crop_equals_that_part_of_the_whole),
        cmocka_unit_test(any_viewport_equals_the_middle_of_the_whole),
        cmocka_unit_test(visits_cover_all_that_is_drawn),
        cmocka_unit_test(a_pick_hits_exactly_where_something_is_drawn),
        cmocka_unit_test(content_bounds_hold_all_and_no_more),
        cmocka_unit_test(the_middle_of_a_cell_is_in_that_cell_and_next_to_its_neighbors),
    };
    return cmocka_run_group_tests_name("scenes", tests, NULL, NULL);
}
