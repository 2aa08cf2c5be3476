#include "scene/visit.h"

#include <stdlib.h>

enum { CELLS_A_SIDE = 512 }; /* of what is visited in one go, in a sparse layer */

struct tour {
    const struct scene *scene;
    struct rect area;
    void (*visit)(void *context, const struct sighting *sighting);
    void *context;
    bool only_animated;
    uint32_t *found;
    /* For the pass that is being visited. */
    struct position zoom;
    bool is_projected;
};

/* How far, in canvas pixels, the smooth filter spreads a pixel. It is applied up to twice. */
static struct rect spread(const struct scene *scene, struct rect canvas)
{
    struct ratio x = scene->scale_x, y = scene->scale_y;
    bool enlarges = x.numerator > x.denominator || y.numerator > y.denominator;
    int64_t margin = scene->filter == FILTER_SMOOTH && enlarges ? 2 : 0;
    return rect_grown(canvas, margin, margin);
}

/* The margin is for the projector's fixed point. */
static struct rect project(struct rect r, struct affine projection)
{
    return rect_grown(rect_transformed(r, projection), 1, 1);
}

static struct rect view_to_output(const struct scene *scene, struct rect view)
{
    struct ratio x = scene->scale_x, y = scene->scale_y;
    struct rect r = rect_moved(view, -scene->anchor.x, -scene->anchor.y);
    r = rect_in_steps(rect_magnified(r, (struct position){x.numerator, y.numerator}),
                      (struct position){x.denominator, y.denominator});
    return rect_moved(r, -scene->skipped.x, -scene->skipped.y);
}

static struct rect output_to_view(const struct scene *scene, struct rect output)
{
    struct ratio x = scene->scale_x, y = scene->scale_y;
    struct rect r = rect_moved(output, scene->skipped.x, scene->skipped.y);
    r = rect_in_steps(rect_magnified(r, (struct position){x.denominator, y.denominator}),
                      (struct position){x.numerator, y.numerator});
    return rect_moved(r, scene->anchor.x, scene->anchor.y);
}

static void report(void *context, const struct stamp *stamp, struct position shift,
                   struct position cell)
{
    const struct tour *tour = context;
    const struct scene *scene = tour->scene;
    if (!stamp->source || (tour->only_animated && !stamp->source->animated))
        return;
    struct rect box =
        spread(scene, rect_in_steps(rect_moved(stamp->reach, shift.x, shift.y), tour->zoom));
    if (tour->is_projected)
        box = spread(scene, project(box, scene->projection));
    box = rect_intersection(box, scene->view_area);
    if (rect_is_empty(box))
        return;
    box =
        rect_intersection(view_to_output(scene, box), rect_at(0, 0, scene->size.x, scene->size.y));
    if (rects_overlap(box, tour->area))
        tour->visit(tour->context, &(struct sighting){stamp->source, cell, box});
}

/* Halves a large area, so that the gaps between far-apart chunks cost nothing. */
static void visit_part(struct tour *tour, const struct pass *pass, struct rect area)
{
    if (pass->cells && pass->cells->sparse) {
        area = rect_intersection(area, pass->bounds);
        if (!pass_may_touch(pass, area, tour->found))
            return;
        struct rect cell = rect_magnified(
            rect_at(0, 0, pass->grid.tile_width, pass->grid.tile_height), pass->zoom);
        bool wide = rect_width(area) > CELLS_A_SIDE * rect_width(cell) + rect_width(pass->reach);
        bool tall = rect_height(area) > CELLS_A_SIDE * rect_height(cell) + rect_height(pass->reach);
        if (wide || tall) {
            struct rect halves[2];
            rect_halve(area, wide && (!tall || rect_width(area) > rect_height(area)), halves);
            visit_part(tour, pass, halves[0]);
            visit_part(tour, pass, halves[1]);
            return;
        }
    }
    pass_visit(pass, area, &(struct stamp_visitor){report, tour, tour->found});
}

static void visit_passes(struct tour *tour, const struct pass *passes, size_t count,
                         struct rect canvas)
{
    for (const struct pass *pass = passes; pass < passes + count; pass++) {
        size_t part_count;
        const struct pass *parts = pass_parts(pass, &part_count);
        tour->zoom = pass->zoom;
        for (size_t i = 0; i < part_count && pass->kind != PASS_LATTICE; i++)
            if (parts[i].animated || !tour->only_animated)
                visit_part(tour, &parts[i], rect_magnified(canvas, pass->zoom));
    }
}

void scene_visit(const struct scene *scene, struct rect area, enum sights sights,
                 void (*visit)(void *context, const struct sighting *sighting), void *context)
{
    struct tour tour = {scene, area, visit, context, .only_animated = sights == ANIMATED_SIGHTS};
    tour.area = rect_intersection(tour.area, rect_at(0, 0, scene->size.x, scene->size.y));
    if (rect_is_empty(tour.area))
        return;
    tour.found = allocate(scene->max_items, sizeof *tour.found);
    struct rect canvas = spread(scene, output_to_view(scene, tour.area));
    visit_passes(&tour, scene->view_passes, scene->view_pass_count, canvas);
    if (scene->projected) {
        struct affine to_flat;
        affine_invert(scene->projection, &to_flat);
        canvas = spread(scene, project(rect_grown(canvas, 1, 1), to_flat));
        tour.is_projected = true;
    }
    visit_passes(&tour, scene->passes, scene->pass_count,
                 rect_intersection(canvas, scene->flat_area));
    free(tour.found);
}
