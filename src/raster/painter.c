#include "raster/painter.h"

#include "raster/brush.h"
#include "raster/projector.h"
#include "raster/resample.h"

#include <stdlib.h>

/* Most of this is never touched for a given scene, and so takes no memory. */
struct painter {
    const struct scene *scene;
    uint32_t *found;
    struct brush brush;
    struct resampler to_output, to_zoom;
    struct projector projector;
    uint32_t enlarged_layers[PATCH_PIXELS];
};

/* Passes drawn together on one background. */
struct pass_run {
    struct painter *painter;
    const struct pass *first, *end;
    uint32_t background;
};

struct stamp_target {
    struct brush *brush;
    const struct surface *patch;
    struct position zoom;
};

static bool is_unzoomed(struct position zoom)
{
    return zoom.x * zoom.y == 1;
}

static void draw_stamp(void *context, const struct stamp *stamp, int64_t x, int64_t y)
{
    const struct stamp_target *target = context;
    struct rect area = rect_intersection(rect_moved(stamp->box, x, y), target->patch->area);
    if (rect_is_empty(area))
        return;
    struct surface part = surface_part(target->patch, area);
    part.area = rect_moved(area, -x, -y);
    brush_draw(target->brush, stamp, target->zoom, &part);
}

static void draw_pass(struct painter *painter, const struct pass *pass, const struct surface *patch)
{
    struct stamp_target target = {&painter->brush, patch, pass->zoom};
    pass_visit(pass, patch->area, &(struct stamp_visitor){draw_stamp, &target, painter->found});
}

static void draw_run(void *context, const struct surface *patch)
{
    const struct pass_run *run = context;
    surface_fill(patch, run->background);
    for (const struct pass *pass = run->first; pass < run->end; pass++)
        draw_pass(run->painter, pass, patch);
}

/* Draws the unzoomed passes from `first` on at 1:1, and enlarges them. Returns the next pass. */
static const struct pass *enlarge_run(struct painter *painter, const struct pass *first,
                                      uint32_t background, const struct surface *out)
{
    const struct scene *scene = painter->scene;
    struct pass_run run = {painter, first, first, background};
    while (run.end < scene->passes + scene->pass_count && is_unzoomed(run.end->zoom))
        run.end++;
    resample(&painter->to_zoom, &(struct resample_source){.context = &run, .draw = draw_run}, out);
    return run.end;
}

static void draw_flat(void *context, const struct surface *patch)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    const struct pass *pass = scene->passes, *end = pass + scene->pass_count;
    uint32_t background = scene->projected ? 0 : scene->background;
    if (is_unzoomed(scene->flat_zoom)) {
        draw_run(&(struct pass_run){painter, pass, end, background}, patch);
        return;
    }
    for (pass = enlarge_run(painter, pass, background, patch); pass < end;) {
        if (!is_unzoomed(pass->zoom)) {
            draw_pass(painter, pass++, patch);
            continue;
        }
        struct surface layers = surface_of(painter->enlarged_layers, patch->area);
        pass = enlarge_run(painter, pass, 0, &layers);
        for (int64_t y = patch->area.top, x = patch->area.left; y < patch->area.bottom; y++)
            painter->brush.kernels->over(surface_at(patch, x, y), surface_at(&layers, x, y),
                                         (size_t)rect_width(patch->area));
    }
}

static void composite(void *context, const struct surface *out)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    if (!is_patch(out->area)) {
        struct rect halves[2];
        rect_halve(out->area, rect_width(out->area) > rect_height(out->area), halves);
        for (int i = 0; i < 2; i++) {
            struct surface half = surface_part(out, halves[i]);
            composite(painter, &half);
        }
    } else if (scene->projected) {
        surface_fill(out, scene->background);
        projector_draw(&painter->projector, draw_flat, painter, out);
        draw_pass(painter, &scene->upright, out);
    } else {
        draw_flat(painter, out);
    }
}

static bool is_blank(void *context, struct rect area)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    if (scene->projected) {
        if (pass_may_touch(&scene->upright, area, painter->found))
            return false;
        area = projector_footprint(&painter->projector, area);
    }
    /* Interpolation lets an unzoomed pass reach one pixel farther. */
    struct rect unzoomed = rect_grown(rect_in_steps(area, scene->flat_zoom), 1, 1);
    for (const struct pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
        if (pass_may_touch(pass, is_unzoomed(pass->zoom) ? unzoomed : area, painter->found))
            return false;
    return true;
}

static struct resample_axis output_axis(enum filter filter, struct ratio scale, int64_t zoom,
                                        int64_t length)
{
    return resample_axis_for(filter, ratio_of(scale.numerator, scale.denominator * zoom),
                             length * zoom);
}

bool scene_keeps_colors(const struct scene *scene)
{
    return output_axis(scene->filter, scene->scale_x, scene->zoom.x, 1).filter == AXIS_NEAREST &&
           output_axis(scene->filter, scene->scale_y, scene->zoom.y, 1).filter == AXIS_NEAREST;
}

struct painter *painter_new(const struct scene *scene, const struct kernels *kernels)
{
    struct painter *painter = allocate(1, sizeof *painter);
    painter->scene = scene;
    painter->found = allocate(scene->most_items, sizeof *painter->found);
    painter->brush.kernels = painter->to_output.kernels = painter->to_zoom.kernels = kernels;
    painter->brush.interpolate = scene->filter != FILTER_NEAREST;
    painter->brush.soft_edges = scene->soft_edges;
    painter->to_output.x =
        output_axis(scene->filter, scene->scale_x, scene->zoom.x, scene->view_size.x);
    painter->to_output.y =
        output_axis(scene->filter, scene->scale_y, scene->zoom.y, scene->view_size.y);
    painter->to_zoom.x =
        resample_axis_for(scene->filter, (struct ratio){scene->flat_zoom.x, 1}, scene->flat_size.x);
    painter->to_zoom.y =
        resample_axis_for(scene->filter, (struct ratio){scene->flat_zoom.y, 1}, scene->flat_size.y);
    if (scene->projected)
        projector_start(&painter->projector, scene, kernels);
    return painter;
}

void painter_free(struct painter *painter)
{
    if (painter)
        free(painter->found);
    free(painter);
}

void painter_composite(struct painter *painter, const struct surface *out)
{
    composite(painter, out);
}

void painter_draw(struct painter *painter, const struct surface *out)
{
    struct ratio x = painter->to_output.x.scale, y = painter->to_output.y.scale;
    if (x.numerator == x.denominator && y.numerator == y.denominator)
        composite(painter, out);
    else
        resample(
            &painter->to_output,
            &(struct resample_source){painter, composite, is_blank, painter->scene->background},
            out);
}
