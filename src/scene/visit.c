#include "scene/visit.h"

#include <stdlib.h>

/* A sparse layer is visited in parts of at most this many cells a side. */
enum { CELLS_A_SIDE = 512 };

struct traversal {
    const struct scene *scene;
    struct rect area;
    void (*visit)(void *context, const struct shown_stamp *shown);
    void *context;
    bool only_animated;
    uint32_t *found;
    /* These describe the pass that is being visited. */
    struct position zoom;
    bool is_projected;
};

/* Grows a part of the canvas by as far as the smooth filter spreads a pixel. */
static struct rect spread(const struct scene *scene, struct rect canvas)
{
    struct ratio x = scene->view.scale_x, y = scene->view.scale_y;
    bool enlarges = x.numerator > x.denominator || y.numerator > y.denominator;
    int64_t margin = scene->filter == FILTER_SMOOTH && enlarges ? 2 : 0;
    return rect_grown(canvas, margin, margin);
}

/* The margin is for the projector's fixed point. */
static struct rect project(struct rect r, struct affine projection)
{
    return rect_grown(rect_transformed(r, projection), 1, 1);
}

static struct rect view_to_output(const struct view *view, struct rect area)
{
    struct ratio x = view->scale_x, y = view->scale_y;
    struct rect r = rect_moved(area, -view->anchor.x, -view->anchor.y);
    r = rect_in_steps(rect_magnified(r, (struct position){x.numerator, y.numerator}),
                      (struct position){x.denominator, y.denominator});
    return rect_moved(r, -view->skipped.x, -view->skipped.y);
}

static struct rect output_to_view(const struct view *view, struct rect area)
{
    struct ratio x = view->scale_x, y = view->scale_y;
    struct rect r = rect_moved(area, view->skipped.x, view->skipped.y);
    r = rect_in_steps(rect_magnified(r, (struct position){x.denominator, y.denominator}),
                      (struct position){x.numerator, y.numerator});
    return rect_moved(r, view->anchor.x, view->anchor.y);
}

static void report(void *context, const struct stamp *stamp, struct position shift,
                   struct position cell)
{
    const struct traversal *walk = context;
    const struct scene *scene = walk->scene;
    if (!stamp->source || (walk->only_animated && !stamp->source->animated))
        return;
    struct rect box = rect_moved(stamp->reach, shift.x, shift.y);
    box = spread(scene, rect_in_steps(box, walk->zoom));
    if (walk->is_projected)
        box = spread(scene, project(box, scene->view.projection));
    box = rect_intersection(box, scene->view.area);
    if (rect_is_empty(box))
        return;
    box = rect_intersection(view_to_output(&scene->view, box),
                            rect_at(0, 0, scene->view.size.x, scene->view.size.y));
    if (rects_overlap(box, walk->area))
        walk->visit(walk->context, &(struct shown_stamp){stamp->source, cell, box});
}

/* Halves a large area, so that the gaps between far-apart chunks cost nothing. */
static void visit_part(struct traversal *walk, const struct pass *pass, struct rect area)
{
    if (pass->cells && pass->cells->sparse) {
        area = rect_intersection(area, pass->bounds);
        if (!pass_may_touch(pass, area, walk->found))
            return;
        struct rect cell = rect_magnified(
            rect_at(0, 0, pass->grid.tile_width, pass->grid.tile_height), pass->zoom);
        bool wide = rect_width(area) > CELLS_A_SIDE * rect_width(cell) + rect_width(pass->reach);
        bool tall = rect_height(area) > CELLS_A_SIDE * rect_height(cell) + rect_height(pass->reach);
        if (wide || tall) {
            struct rect halves[2];
            rect_halve(area, wide && (!tall || rect_width(area) > rect_height(area)), halves);
            visit_part(walk, pass, halves[0]);
            visit_part(walk, pass, halves[1]);
            return;
        }
    }
    pass_visit(pass, area, &(struct stamp_visitor){report, walk, walk->found});
}

static void visit_passes(struct traversal *walk, const struct pass *passes, size_t count,
                         struct rect canvas)
{
    for (const struct pass *pass = passes; pass < passes + count; pass++) {
        if (pass->kind == PASS_LATTICE)
            continue;
        size_t part_count;
        const struct pass *parts = pass_parts(pass, &part_count);
        walk->zoom = pass->zoom;
        for (size_t i = 0; i < part_count; i++)
            if (parts[i].has_animation || !walk->only_animated)
                visit_part(walk, &parts[i], rect_magnified(canvas, pass->zoom));
    }
}

void scene_visit(const struct scene *scene, struct rect area, enum visit_scope scope,
                 void (*visit)(void *context, const struct shown_stamp *shown), void *context)
{
    struct traversal walk = {.scene = scene,
                             .visit = visit,
                             .context = context,
                             .only_animated = scope == VISIT_ANIMATED};
    walk.area = rect_intersection(area, rect_at(0, 0, scene->view.size.x, scene->view.size.y));
    if (rect_is_empty(walk.area))
        return;
    walk.found = allocate_unset(scene->max_items, sizeof *walk.found);
    struct rect canvas = spread(scene, output_to_view(&scene->view, walk.area));
    visit_passes(&walk, scene->view_passes, scene->view_pass_count, canvas);
    if (scene->view.projected) {
        canvas = spread(scene, project(rect_grown(canvas, 1, 1), view_to_flat(&scene->view)));
        walk.is_projected = true;
    }
    visit_passes(&walk, scene->passes, scene->pass_count,
                 rect_intersection(canvas, scene->view.flat_area));
    free(walk.found);
}
