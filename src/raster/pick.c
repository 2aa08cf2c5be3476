/* Each stamp that touches the place is drawn by itself on one transparent pixel. */
#include "raster/pick.h"

#include "raster/brush.h"

#include <stdlib.h>

struct picker {
    struct brush *brush;
    uint32_t *found;
    struct position zoom;
    struct rect place;
    struct pick topmost;
};

static void try_stamp(void *context, const struct stamp *stamp, struct position shift,
                      struct position cell)
{
    struct picker *picker = context;
    if (!stamp->source)
        return;
    uint32_t pixel = 0;
    struct surface patch = surface_of(&pixel, picker->place);
    brush_draw(picker->brush, stamp, shift, picker->zoom, &patch);
    if (pixel)
        picker->topmost = (struct pick){stamp->source, cell};
}

/* A point on a boundary takes the pixel above or to the left, as the nearest filter does. */
static struct rect pixel_under(struct point at, struct position zoom)
{
    const double slack = 1e-6;
    return rect_at(floor64(at.x * (double)zoom.x - slack), floor64(at.y * (double)zoom.y - slack),
                   1, 1);
}

static void try_passes(struct picker *picker, const struct pass *passes, size_t count,
                       struct point at, struct rect canvas)
{
    if (!rect_contains(canvas, pixel_under(at, (struct position){1, 1})))
        return;
    for (size_t i = 0; i < count; i++) {
        picker->zoom = passes[i].zoom;
        picker->place = pixel_under(at, picker->zoom);
        pass_visit(&passes[i], picker->place,
                   &(struct stamp_visitor){try_stamp, picker, picker->found});
    }
}

struct pick scene_pick(const struct scene *scene, struct position pixel)
{
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= scene->view.size.x ||
        pixel.y >= scene->view.size.y)
        return (struct pick){0};
    struct affine to_flat = view_to_flat(&scene->view);
    struct affine to_view;
    affine_invert(scene->view.to_output, &to_view);
    struct point center = {(double)pixel.x + 0.5, (double)pixel.y + 0.5};
    struct point at = affine_apply(to_view, center);

    struct picker picker = {.brush = brush_new(scene, &portable_kernels),
                            .found = allocate(scene->max_items, sizeof *picker.found)};
    try_passes(&picker, scene->passes, scene->pass_count, affine_apply(to_flat, at),
               scene->view.flat_area);
    try_passes(&picker, scene->view_passes, scene->view_pass_count, at, scene->view.area);
    free(picker.brush);
    free(picker.found);
    return picker.topmost;
}
