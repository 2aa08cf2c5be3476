/* Each stage asks the one before it for the pixels that it needs, a patch at a time:
 *
 *   painter_draw()   filters working pixels into the output
 *   composite()      projects an isometric view's flat picture, and adds what stands on it
 *   draw_flat()      draws the passes in order, and enlarges those that are not zoomed */
#include "raster/painter.h"

#include "raster/brush.h"
#include "raster/projector.h"

#include <stdlib.h>

/* Most of this is never touched for a given scene, and so takes no memory. */
struct painter {
    const struct scene *scene;
    struct rect shown;              /* This is the view's area, in working pixels. */
    uint32_t *found, *found_passes; /* These are scratch space for searches of items and passes. */
    /* This counts the zoomed passes below each pass. Unzoomed passes with equal counts are enlarged
     * together, whichever others touch the patch, so the cut does not change the pixels. */
    uint32_t *zoomed_below;
    pass_set expected;
    const struct kernels *kernels;
    struct brush *brush;
    struct resampler to_output, to_zoom;
    struct projector *projector; /* This is NULL unless the scene is projected. */
    uint32_t enlarged_layers[PATCH_PIXELS];
};

/* A run is some passes that are drawn together on one background. */
struct pass_run {
    struct painter *painter;
    const uint32_t *first, *end; /* These point into the painter's `found_passes`. */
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

static void draw_stamp(void *context, const struct stamp *stamp, struct position shift,
                       struct position cell)
{
    (void)cell;
    const struct stamp_target *target = context;
    brush_draw(target->brush, stamp, shift, target->zoom, target->patch);
}

static void draw_pass(struct painter *painter, const struct pass *pass, const struct surface *patch)
{
    struct stamp_target target = {painter->brush, patch, pass->zoom};
    pass_visit(pass, patch->area, &(struct stamp_visitor){draw_stamp, &target, painter->found});
}

static void draw_run(void *context, const struct surface *patch)
{
    const struct pass_run *run = context;
    surface_fill(patch, run->background);
    for (const uint32_t *pass = run->first; pass < run->end; pass++)
        draw_pass(run->painter, &run->painter->scene->passes[*pass], patch);
}

/* Draws the run of passes that starts at `run.first` at 1:1, and enlarges it. It lies over
 * `zoomed_below` others, and may be empty. Returns the next pass. */
static const uint32_t *enlarge_run(struct pass_run run, uint32_t zoomed_below,
                                   const struct surface *out)
{
    struct painter *painter = run.painter;
    const uint32_t *end = run.end;
    run.end = run.first;
    while (run.end < end && is_unzoomed(painter->scene->passes[*run.end].zoom) &&
           painter->zoomed_below[*run.end] == zoomed_below)
        run.end++;
    resample(&painter->to_zoom, &(struct resample_source){.context = &run, .draw = draw_run}, out);
    return run.end;
}

static void lay_over(const struct kernels *kernels, const struct surface *source,
                     const struct surface *out)
{
    struct rect area = out->area;
    for (int64_t y = area.top; y < area.bottom; y++)
        kernels->over(surface_at(out, area.left, y), surface_at(source, area.left, y),
                      (size_t)rect_width(area));
}

static void draw_flat(void *context, const struct surface *patch)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    struct pass_run rest = {.painter = painter,
                            .first = painter->found_passes,
                            .background = scene->view.projected ? 0 : scene->background};
    struct rect unzoomed = rect_in_steps(patch->area, scene->flat_zoom);
    uint32_t *end = painter->found_passes;
    for (size_t i = 0, count = scene_find_passes(scene, unzoomed, end); i < count; i++) {
        *end = painter->found_passes[i];
        end += (painter->expected & pass_set_of(*end)) != 0;
    }
    rest.end = end;
    if (is_unzoomed(scene->flat_zoom)) {
        draw_run(&rest, patch);
        return;
    }
    rest.first = enlarge_run(rest, 0, patch);
    rest.background = 0;
    while (rest.first < rest.end) {
        if (!is_unzoomed(scene->passes[*rest.first].zoom)) {
            draw_pass(painter, &scene->passes[*rest.first], patch);
            rest.first++;
            continue;
        }
        struct surface layers = surface_of(painter->enlarged_layers, patch->area);
        rest.first = enlarge_run(rest, painter->zoomed_below[*rest.first], &layers);
        lay_over(painter->kernels, &layers, patch);
    }
}

static void composite(void *context, const struct surface *out)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    if (!rect_contains(painter->shown, out->area)) {
        surface_fill(out, scene->background);
        struct rect inside = rect_intersection(painter->shown, out->area);
        if (rect_is_empty(inside))
            return;
        struct surface part = surface_part(out, inside);
        composite(painter, &part);
    } else if (!is_patch(out->area)) {
        struct surface halves[2];
        surface_halve(out, rect_width(out->area) > rect_height(out->area), halves);
        composite(painter, &halves[0]);
        composite(painter, &halves[1]);
    } else if (scene->view.projected) {
        surface_fill(out, scene->background);
        projector_draw(painter->projector, draw_flat, painter, out);
        for (size_t i = 0; i < scene->view_pass_count; i++)
            draw_pass(painter, &scene->view_passes[i], out);
    } else {
        draw_flat(painter, out);
    }
}

static bool is_blank(void *context, struct rect area)
{
    struct painter *painter = context;
    const struct scene *scene = painter->scene;
    area = rect_intersection(area, painter->shown);
    if (rect_is_empty(area))
        return true;
    for (size_t i = 0; i < scene->view_pass_count; i++)
        if (pass_may_touch(&scene->view_passes[i], area, painter->found))
            return false;
    if (scene->view.projected)
        area = projector_footprint(painter->projector, area);
    /* Interpolation lets an unzoomed pass reach one pixel farther. */
    struct rect unzoomed = rect_grown(rect_in_steps(area, scene->flat_zoom), 1, 1);
    size_t count = scene_find_passes(scene, unzoomed, painter->found_passes);
    for (size_t i = count; i--;) {
        const struct pass *pass = &scene->passes[painter->found_passes[i]];
        if (pass_may_touch(pass, is_unzoomed(pass->zoom) ? unzoomed : area, painter->found))
            return false;
    }
    return true;
}

static struct resample_axis output_axis(enum filter filter, struct ratio scale, int64_t zoom)
{
    return resample_axis_for(filter, ratio_of(scale.numerator, scale.denominator * zoom), 0);
}

bool scene_keeps_colors(const struct scene *scene)
{
    return output_axis(scene->filter, scene->view.scale_x, scene->zoom.x).filter == AXIS_NEAREST &&
           output_axis(scene->filter, scene->view.scale_y, scene->zoom.y).filter == AXIS_NEAREST;
}

static void set_source_area(struct resample_axis *x, struct resample_axis *y, struct rect area)
{
    x->source_start = area.left;
    x->source_length = rect_width(area);
    y->source_start = area.top;
    y->source_length = rect_height(area);
}

void scene_output_axes(const struct scene *scene, struct resample_axis *x, struct resample_axis *y)
{
    *x = output_axis(scene->filter, scene->view.scale_x, scene->zoom.x);
    *y = output_axis(scene->filter, scene->view.scale_y, scene->zoom.y);
    set_source_area(x, y, rect_magnified(scene->view.area, scene->zoom));
    x->anchor = scene->view.anchor.x * scene->zoom.x;
    y->anchor = scene->view.anchor.y * scene->zoom.y;
    x->skipped = scene->view.skipped.x;
    y->skipped = scene->view.skipped.y;
}

static void start_resamplers(struct painter *painter)
{
    const struct scene *scene = painter->scene;
    struct resampler *to_zoom = &painter->to_zoom;
    scene_output_axes(scene, &painter->to_output.x, &painter->to_output.y);
    to_zoom->x = resample_axis_for(scene->filter, (struct ratio){scene->flat_zoom.x, 1}, 0);
    to_zoom->y = resample_axis_for(scene->filter, (struct ratio){scene->flat_zoom.y, 1}, 0);
    set_source_area(&to_zoom->x, &to_zoom->y, scene->view.flat_area);
}

struct painter *painter_new(const struct scene *scene, const struct kernels *kernels)
{
    struct painter *painter = allocate_unset(1, sizeof *painter);
    painter->scene = scene;
    painter->expected = ALL_PASSES;
    painter->found = allocate_unset(scene->max_items, sizeof *painter->found);
    painter->found_passes = allocate_unset(scene->pass_count, sizeof *painter->found_passes);
    painter->zoomed_below = allocate(scene->pass_count, sizeof *painter->zoomed_below);
    for (size_t i = 1; i < scene->pass_count; i++)
        painter->zoomed_below[i] =
            painter->zoomed_below[i - 1] + !is_unzoomed(scene->passes[i - 1].zoom);
    painter->kernels = kernels;
    painter->to_output.kernels = kernels;
    painter->to_zoom.kernels = kernels;
    painter->brush = brush_new(scene, kernels);
    painter->shown = rect_magnified(scene->view.area, scene->zoom);
    start_resamplers(painter);
    painter->projector = scene->view.projected ? projector_new(scene, kernels) : NULL;
    return painter;
}

void painter_free(struct painter *painter)
{
    if (!painter)
        return;
    free(painter->projector);
    free(painter->brush);
    free(painter->found);
    free(painter->found_passes);
    free(painter->zoomed_below);
    free(painter);
}

void painter_expect(struct painter *painter, pass_set passes)
{
    painter->expected = passes;
}

void painter_composite(struct painter *painter, const struct surface *out)
{
    composite(painter, out);
}

bool painter_is_blank(struct painter *painter, struct rect area)
{
    return is_blank(painter, resample_footprint(&painter->to_output, area));
}

void painter_draw(struct painter *painter, const struct surface *out)
{
    const struct resample_axis *x = &painter->to_output.x, *y = &painter->to_output.y;
    if (x->scale.numerator == x->scale.denominator && y->scale.numerator == y->scale.denominator) {
        struct surface working = *out;
        working.area = rect_moved(out->area, x->anchor + x->skipped, y->anchor + y->skipped);
        composite(painter, &working);
        return;
    }
    struct resample_source source = {.context = painter,
                                     .draw = composite,
                                     .is_blank = is_blank,
                                     .background = painter->scene->background};
    resample(&painter->to_output, &source, out);
}
