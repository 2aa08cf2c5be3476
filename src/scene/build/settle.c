#include "scene/build/settle.h"

#include "base/color.h"

#include <stdlib.h>

static uint32_t choose_background(const struct builder *builder)
{
    const struct scene_options *options = builder->options;
    uint32_t own = premultiply(builder->world->maps[0].map->background);
    uint32_t chosen = options->map_background ? own : premultiply(options->background);
    return options->flatten ? pixel_over(chosen ? chosen : own, COLOR_WHITE) : chosen;
}

static double output_pixel_size(int64_t zoom, struct ratio scale)
{
    return (double)(zoom * scale.denominator) / (double)scale.numerator;
}

/* Adds the pass to the first `*count`, if it draws anything. */
static bool keep_pass(struct scene *scene, struct pass pass, struct pass *kept, size_t *count)
{
    if (rect_is_empty(pass.bounds))
        return false;
    kept[*count] = pass;
    *count += 1;
    size_t part_count;
    const struct pass *parts = pass_parts(&pass, &part_count);
    for (size_t i = 0; i < part_count; i++)
        if (parts[i].kind == PASS_ITEMS && parts[i].stamp_count > scene->max_items)
            scene->max_items = parts[i].stamp_count;
    return true;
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

/* Gives each pass its zoom. The bottom layers that fit whole pixels are composited at 1:1, which
 * gives the same picture for less work. The smooth filter treats every layer of copied tiles so,
 * because interpolating each tile by itself would show seams. */
static void settle_passes(struct builder *builder, struct scene *scene)
{
    struct pass *passes = builder->passes.items;
    bool smooth = scene->filter == FILTER_SMOOTH;
    bool all_unzoomed = true;
    struct settling zoomed = {scene->zoom,
                              {output_pixel_size(scene->zoom.x, scene->view.scale_x),
                               output_pixel_size(scene->zoom.y, scene->view.scale_y)},
                              smooth};
    struct settling unzoomed = {.zoom = {1, 1}};
    uint64_t serial = 0;
    for (size_t i = 0; i < builder->passes.count; i++) {
        struct pass pass = passes[i];
        enum pixel_fit fit = pass_fit(&pass);
        bool stays_small = smooth ? fit <= FIT_SHIFTED && (all_unzoomed || !pass_blends(&pass))
                                  : fit == FIT_WHOLE && all_unzoomed;
        pass_settle(&pass, stays_small ? &unzoomed : &zoomed, &scene->arena, &serial);
        if (keep_pass(scene, pass, passes, &scene->pass_count))
            all_unzoomed &= stays_small;
    }
    scene->passes = arena_copy(&scene->arena, passes, scene->pass_count, sizeof *passes);
    index_passes(scene);
    scene->flat_zoom =
        all_unzoomed && !(smooth && scene->view.projected) ? unzoomed.zoom : scene->zoom;
    if (!scene->view.projected)
        scene->zoom = scene->flat_zoom;

    passes = builder->view_passes.items;
    for (size_t i = 0; i < builder->view_passes.count; i++) {
        pass_settle(&passes[i], &zoomed, &scene->arena, &serial);
        keep_pass(scene, passes[i], passes, &scene->view_pass_count);
    }
    scene->view_passes = arena_copy(&scene->arena, passes, scene->view_pass_count, sizeof *passes);
}

void settle_scene(struct builder *builder, struct scene *scene)
{
    struct grid grid = builder_map_site(builder, 0).grid;
    scene->view = builder->view;
    scene->zoom = view_zoom(&scene->view);
    scene->filter = builder->options->filter;
    scene->soft_edges = builder->options->soft_edges;
    scene->background = scene->kept ? scene->kept->background : choose_background(builder);
    scene->period = grid_period(&grid);
    scene->animations = builder->animations;
    scene->cell_count = builder->cell_count;
    settle_passes(builder, scene);
}
