#include "review/report/delta.h"

#include "base/color.h"

#include <stdlib.h>

enum { CLUSTER_SQUARES_A_SIDE = 64 };

/* In a delta, 0 is a pixel that has not changed. One that was clear and has changed gets this
 * colour, which is just as transparent. */
#define CHANGED_CLEAR_PIXEL 1U

struct delta {
    struct comparison comparison;
    struct mosaic_builder *builder;
    struct cluster_grid clusters;
};

struct delta *delta_new(struct sheets *sheets, const struct entry_side sides[VERSION_COUNT],
                        const struct tolerance *tolerance)
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, sides);
    struct comparison comparison = {sides[BEFORE].rows, sides[AFTER].rows, .tolerance = tolerance};
    struct delta *delta = allocate(1, sizeof *delta);
    delta->comparison = comparison;
    delta->clusters.picture_size = comparison_size(comparison);
    delta->clusters.max_squares_a_side = CLUSTER_SQUARES_A_SIDE;
    delta->builder = mosaic_builder_new(sheets, row_source_size(comparison.before),
                                        places_tile_lattice(&places), true);
    arena_free(&scratch);
    return delta;
}

void delta_free(struct delta *delta)
{
    if (!delta)
        return;
    mosaic_builder_free(delta->builder);
    free(delta->clusters.boxes);
    free(delta);
}

/* Runs come in reading order. What lies outside the earlier picture is in no square. */
static void add_run(void *context, const struct row_pair *rows, struct changed_run run)
{
    struct delta *delta = context;
    cluster_grid_add(&delta->clusters, (struct rect){run.left, rows->y, run.right, rows->y + 1});
    run.right = min64(run.right, rows->before.width);
    if (run.left >= run.right)
        return;
    uint32_t *restrict out = mosaic_open_run(delta->builder, rows->y, run.left, run.right);
    const uint32_t *restrict old = rows->before.colors + run.left;
    for (int64_t x = 0; x < run.right - run.left; x++)
        out[x] = alpha_of(old[x]) ? old[x] : CHANGED_CLEAR_PIXEL;
}

struct run_observer delta_observer(struct delta *delta)
{
    return (struct run_observer){add_run, delta};
}

struct mosaic delta_finish(struct delta *delta, cluster_list *clusters)
{
    cluster_grid_finish(&delta->clusters, clusters);
    return mosaic_finish(delta->builder);
}

bool delta_read(struct delta *delta, struct rect changes, struct mosaic *mosaic,
                cluster_list *clusters, struct error *err)
{
    bool is_read = true;
    for (int64_t y = changes.top; is_read && y < changes.bottom; y++) {
        struct row_pair rows;
        is_read = comparison_read_rows(delta->comparison, y, &rows, err);
        struct changed_run run = {.right = changes.left};
        while (is_read && row_pair_next_run(&rows, changes.right, &run))
            add_run(delta, &rows, run);
    }
    *mosaic = delta_finish(delta, clusters);
    delta_free(delta);
    return is_read;
}
