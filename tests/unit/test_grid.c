#include "map/grid.h"
#include "support.h"

#include <stdlib.h>

static struct grid random_grid(struct random *random)
{
    struct grid grid = {.orientation =
                            (enum orientation)random_between(random, ORTHOGONAL, OBLIQUE)};
    grid.rows = random_between(random, 1, 30);
    grid.tile_width = random_between(random, 2, 40);
    grid.tile_height = random_between(random, 2, 40);
    grid.stagger_x = random_word(random) & 1;
    grid.stagger_even = random_word(random) & 1;
    grid.hex_side = random_between(random, 0, 45);
    grid.skew_x = random_between(random, -20, 20);
    grid.skew_y = random_between(random, -20, 20);
    return grid;
}

static void every_cell_is_found_from_its_anchor(void **state)
{
    (void)state;
    struct random random = {4};
    for (int round = 0; round < 20000; round++) {
        struct grid grid = random_grid(&random);
        struct rect place = random_rect(&random, (struct rect){-50, -50, 50, 50});
        struct position anchor = grid_anchor(&grid, place.left, place.top);
        struct rect pixel = rect_at(floor_divide(anchor.x, 2), floor_divide(anchor.y, 2), 1, 1);
        assert_true(rect_contains(grid_cells_anchored_in(&grid, pixel),
                                  rect_at(place.left, place.top, 1, 1)));
    }
}

static void anchors_wobble_little_and_only_with_odd_sizes(void **state)
{
    (void)state;
    struct random random = {5};
    for (int round = 0; round < 20000; round++) {
        struct grid grid = random_grid(&random);
        grid.orientation = ISOMETRIC;
        struct rect place = random_rect(&random, (struct rect){-500, -500, 500, 500});
        struct wobble wobble = wobble_from(&grid, (struct position){place.right, place.bottom});
        struct position plain = grid_anchor(&grid, place.left, place.top);
        struct position strayed = wobble_anchor(&grid, &wobble, place.left, place.top);
        assert_in_range(max64(llabs(strayed.x - plain.x), llabs(strayed.y - plain.y)), 0,
                        grid_wobbles(&grid) ? 4 : 0);
    }
}

int run_grid_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_is_found_from_its_anchor),
        cmocka_unit_test(anchors_wobble_little_and_only_with_odd_sizes),
    };
    return cmocka_run_group_tests_name("grid", tests, NULL, NULL);
}
