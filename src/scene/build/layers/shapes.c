#include "scene/build/layers/shapes.h"

#include "base/color.h"
#include "base/dictionary.h"

#include <math.h>
#include <string.h>

enum { FILL_ALPHA = 50, DEFAULT_SIDE = 20, MAX_QUARTER_STEPS = 256 };
enum { LINE_RADIUS = 1, DOT_RADIUS = 4 }; /* in output pixels */
enum shared_figure { UNIT_SQUARE, UNIT_CIRCLE, DOT, PIN };

#define PIN_RADIUS 10.0
#define PIN_HEIGHT (PIN_TOP - PIN_RADIUS) /* The middle of a pin's head is this high. */

/* A figure is one outline of a shape. Its transform gives pixels round the object's origin. */
struct figure {
    const struct outline *outline;
    struct affine transform;
    double radius;
    uint32_t fill; /* This is a colour, or 0 for no fill. */
    bool casts_shadow;
};

struct shape_builder {
    struct builder *builder;
    const struct object *object;
    uint32_t color;
    bool filled;
    struct affine projection; /* This is the grid's, without its shift. */
    struct figure figures[2];
    size_t figure_count;
};

/* Returns how many segments keep a quarter circle within about a twentieth of a working pixel. */
static int quarter_steps(const struct shape_builder *shape, double radius)
{
    struct position zoom = view_zoom(&shape->builder->view);
    double pixels = radius * (double)max64(zoom.x, zoom.y);
    return (int)clamp64(ceil64(2.5 * sqrt(pixels)), 2, MAX_QUARTER_STEPS);
}

static const struct outline *shared_outline(struct builder *builder, enum shared_figure figure,
                                            int steps)
{
    int key[] = {(int)figure, steps};
    const struct outline **known = dictionary_slot(builder->shared_outlines, key, sizeof key);
    if (*known)
        return *known;
    struct pen pen = {0};
    if (figure == UNIT_SQUARE) {
        pen_rectangle(&pen, (struct point){0, 0}, (struct point){1, 1});
    } else if (figure == UNIT_CIRCLE) {
        pen_move(&pen, (struct point){1, 0.5});
        pen_arc(&pen, (struct point){0.5, 0.5}, 0.5, 0, 360, 4 * steps);
    } else if (figure == PIN) {
        pen_arc(&pen, (struct point){0, -PIN_HEIGHT}, PIN_RADIUS, 152.5, 235, 3 * steps);
    }
    pen_close(&pen);
    *known = pen_finish(&pen, builder->arena);
    return *known;
}

static void append_figure(struct shape_builder *shape, struct figure figure)
{
    shape->figures[shape->figure_count] = figure;
    shape->figure_count++;
}

/* Adds an outline in the usual style. */
static void add_figure(struct shape_builder *shape, const struct outline *outline,
                       struct affine transform, bool filled)
{
    uint32_t fill = filled && shape->filled ? with_alpha(shape->color, FILL_ALPHA) : 0;
    append_figure(shape, (struct figure){.outline = outline,
                                         .transform = transform,
                                         .radius = LINE_RADIUS,
                                         .fill = fill,
                                         .casts_shadow = true});
}

static void make_pin(struct shape_builder *shape)
{
    const double eye = PIN_RADIUS / 3;
    int steps = quarter_steps(shape, PIN_RADIUS);
    add_figure(shape, shared_outline(shape->builder, PIN, steps), affine_identity(), true);
    append_figure(shape,
                  (struct figure){.outline = shared_outline(shape->builder, UNIT_CIRCLE, steps),
                                  .transform = {2 * eye, 0, 0, 2 * eye, -eye, -PIN_HEIGHT - eye},
                                  .radius = LINE_RADIUS,
                                  .fill = shape->color});
}

static void make_polygon(struct shape_builder *shape)
{
    const struct object *object = shape->object;
    if (!object->point_count)
        return;
    struct point first = object->points[0];
    struct pen pen = {0};
    pen_move(&pen, first);
    for (size_t i = 1; i < object->point_count; i++)
        pen_line(&pen, object->points[i]);
    if (object->shape == SHAPE_POLYGON)
        pen_close(&pen);
    add_figure(shape, pen_finish(&pen, shape->builder->arena), shape->projection,
               object->shape == SHAPE_POLYGON);
    /* Tiled marks the first point with a dot, which is a wide stroke of no length. */
    append_figure(shape, (struct figure){.outline = shared_outline(shape->builder, DOT, 0),
                                         .transform = affine_then(affine_shift(first.x, first.y),
                                                                  shape->projection),
                                         .radius = DOT_RADIUS,
                                         .casts_shadow = true});
}

static const struct outline *trace_capsule(const struct shape_builder *shape, struct point size)
{
    double radius = fmin(size.x, size.y) / 2;
    double right = size.x - radius;
    double bottom = size.y - radius;
    struct point centers[] = {{right, bottom}, {radius, bottom}, {radius, radius}, {right, radius}};
    struct pen pen = {0};
    pen_move(&pen, (struct point){size.x, bottom});
    for (int i = 0; i < 4; i++)
        pen_arc(&pen, centers[i], radius, 90.0 * i, 90, quarter_steps(shape, radius));
    pen_close(&pen);
    return pen_finish(&pen, shape->builder->arena);
}

/* Makes a rectangle, ellipse or capsule. On an isometric map, the last two show their box too. */
static void make_boxed(struct shape_builder *shape, bool isometric)
{
    const struct object *object = shape->object;
    struct point size = {fabs(object->width), fabs(object->height)};
    struct affine corner = affine_shift(fmin(object->width, 0), fmin(object->height, 0));
    if (size.x == 0 && size.y == 0) {
        if (isometric)
            return;
        size = (struct point){DEFAULT_SIDE, DEFAULT_SIDE};
        corner = affine_shift(-size.x / 2, -size.y / 2);
    }
    corner = affine_then(corner, shape->projection);
    struct affine box = affine_then(affine_scale(size.x, size.y), corner);
    if (object->shape == SHAPE_RECTANGLE || isometric)
        add_figure(shape, shared_outline(shape->builder, UNIT_SQUARE, 0), box,
                   object->shape == SHAPE_RECTANGLE);
    if (object->shape == SHAPE_CAPSULE) {
        add_figure(shape, trace_capsule(shape, size), corner, true);
    } else if (object->shape == SHAPE_ELLIPSE) {
        int steps = quarter_steps(shape, fmax(size.x, size.y) / 2);
        add_figure(shape, shared_outline(shape->builder, UNIT_CIRCLE, steps), box, true);
    }
}

static struct stamp figure_stamp(const struct figure *figure, enum stamp_kind kind, uint32_t color,
                                 uint8_t opacity, struct affine placement)
{
    double radius = kind == STAMP_STROKE ? figure->radius : 0;
    return (struct stamp){
        .kind = kind,
        .pixel = pixel_scale(premultiply(color), opacity),
        .outline = figure->outline,
        .radius = {radius, radius},
        .transform = affine_then(figure->transform, placement),
    };
}

struct class_color object_paint(const struct builder *builder, const struct object *object,
                                uint32_t fallback)
{
    const struct project_classes *classes = &builder->options->project_classes;
    const char *name = object_class(object);
    for (size_t i = 0; name && i < classes->count; i++)
        if (!strcmp(classes->items[i].name, name))
            return classes->items[i];
    return (struct class_color){.color = fallback, .filled = true};
}

void add_shape(struct builder *builder, struct shape_style style, const struct object *object,
               struct affine placement, stamp_list *stamps)
{
    enum orientation orientation = style.grid->orientation;
    struct shape_builder shape = {
        .builder = builder,
        .object = object,
        .color = style.paint.color,
        /* As in Tiled, a pin is filled whatever its class says. */
        .filled = style.paint.filled || object->shape == SHAPE_POINT,
        .projection = affine_without_shift(grid_projection(style.grid)),
    };
    if (object->shape == SHAPE_POINT)
        make_pin(&shape);
    else if (object->shape == SHAPE_POLYGON || object->shape == SHAPE_POLYLINE)
        make_polygon(&shape);
    else
        make_boxed(&shape, orientation == ISOMETRIC);

    bool slanted =
        (orientation == ISOMETRIC || orientation == OBLIQUE) && object->shape != SHAPE_POINT;
    struct affine shadow =
        affine_then(slanted ? affine_shift(0, 2) : affine_shift(1, 1), placement);
    uint8_t opacity = opacity_factor(style.opacity);
    for (size_t i = 0; i < shape.figure_count; i++)
        if (style.casts_shadow && shape.figures[i].casts_shadow)
            LIST_APPEND(*stamps, figure_stamp(&shape.figures[i], STAMP_STROKE, COLOR_OPAQUE,
                                              opacity, shadow));
    for (size_t i = 0; i < shape.figure_count; i++) {
        const struct figure *figure = &shape.figures[i];
        if (figure->fill)
            LIST_APPEND(*stamps, figure_stamp(figure, STAMP_FILL_EVEN_ODD, figure->fill, opacity,
                                              placement));
        LIST_APPEND(*stamps, figure_stamp(figure, STAMP_STROKE, shape.color, opacity, placement));
    }
}
