/* Gives each pass its zoom, and makes the scene read-only. */
#include "scene/build/steps.h"

#include "base/color.h"

#include <stdlib.h>

static uint32_t choose_background(const struct builder *builder)
{
    const struct scene_options *options = builder->options;
    uint32_t own = premultiply(builder->world->maps[0].map->background);
    uint32_t chosen = options->map_background ? own : premultiply(options->background);
    if (!options->flatten)
        return chosen;
    return pixel_over(chosen ? chosen : own, COLOR_WHITE);
}

static double output_pixel_size(int64_t zoom, struct ratio scale)
{
    return (double)(zoom * scale.denominator) / (double)scale.numerator;
}

static void raise_max_items(struct scene *scene, const struct pass *pass)
{
    if (pass->kind == PASS_ITEMS && pass->stamp_count > scene->max_items)
        scene->max_items = pass->stamp_count;
    for (size_t i = 0; i < pass->member_count; i++)
        raise_max_items(scene, &pass->members[i]);
}

/* Copies those of the settled passes that draw anything into the scene's arena. */
static const struct pass *keep_passes(struct scene *scene, const pass_list *passes, size_t *count)
{
    struct pass *kept = arena_allocate(&scene->arena, passes->count, sizeof *kept);
    for (size_t i = 0; i < passes->count; i++) {
        if (rect_is_empty(passes->items[i].bounds))
            continue;
        raise_max_items(scene, &passes->items[i]);
        kept[*count] = passes->items[i];
        *count += 1;
    }
    return kept;
}

/* A world has a pass for each layer of each map, and only a few touch any one place. */
static void index_passes(struct scene *scene)
{
    enum { FEWEST_INDEXED = 32 };
    if (scene->pass_count < FEWEST_INDEXED)
        return;
    struct rect *boxes = allocate(scene->pass_count, sizeof *boxes);
    /* Interpolation lets an unzoomed pass reach one pixel farther. */
    for (size_t i = 0; i < scene->pass_count; i++)
        boxes[i] = rect_grown(rect_in_steps(scene->passes[i].bounds, scene->passes[i].zoom), 1, 1);
    scene->pass_index = rect_index_new(&scene->arena, boxes, scene->pass_count);
    free(boxes);
}

/* The bottom layers that fit whole pixels are composited at 1:1, which gives the same picture for
 * less work. The smooth filter treats every layer of copied tiles so, because interpolating each
 * tile by itself would show seams. */
static bool can_stay_unzoomed(const struct pass *pass, bool smooth, bool is_bottom)
{
    if (!smooth)
        return is_bottom && pass_fit(pass) == FIT_WHOLE;
    return pass_fit(pass) != FIT_FREE && (is_bottom || !pass_blends(pass));
}

static void settle_passes(struct builder *builder, struct scene *scene)
{
    bool smooth = scene->filter == FILTER_SMOOTH;
    struct settling zoomed = {
        .zoom = scene->zoom,
        .output_pixel = {output_pixel_size(scene->zoom.x, scene->view.scale_x),
                         output_pixel_size(scene->zoom.y, scene->view.scale_y)},
        .smooth = smooth,
    };
    struct settling unzoomed = {.zoom = {1, 1}};
    uint64_t serial = 0;
    bool all_unzoomed = true;
    for (size_t i = 0; i < builder->passes.count; i++) {
        struct pass *pass = &builder->passes.items[i];
        bool stays_unzoomed = can_stay_unzoomed(pass, smooth, all_unzoomed);
        pass_settle(pass, stays_unzoomed ? &unzoomed : &zoomed, &scene->arena, &serial);
        if (!stays_unzoomed && !rect_is_empty(pass->bounds))
            all_unzoomed = false;
    }
    for (size_t i = 0; i < builder->view_passes.count; i++)
        pass_settle(&builder->view_passes.items[i], &zoomed, &scene->arena, &serial);

    bool flat_is_unzoomed = all_unzoomed && !(smooth && scene->view.projected);
    scene->flat_zoom = flat_is_unzoomed ? unzoomed.zoom : zoomed.zoom;
    if (!scene->view.projected)
        scene->zoom = scene->flat_zoom;
}

void settle_scene(struct builder *builder, struct scene *scene)
{
    struct grid grid = builder_map_place(builder, 0).grid;
    scene->view = builder->view;
    scene->zoom = view_zoom(&scene->view);
    scene->filter = builder->options->filter;
    scene->soft_edges = builder->options->soft_edges;
    scene->background = scene->kept ? scene->kept->background : choose_background(builder);
    scene->period = grid_period(&grid);
    scene->animations = builder->animations;
    scene->cell_count = builder->cell_count;
    settle_passes(builder, scene);
    scene->passes = keep_passes(scene, &builder->passes, &scene->pass_count);
    scene->view_passes = keep_passes(scene, &builder->view_passes, &scene->view_pass_count);
    index_passes(scene);
}
