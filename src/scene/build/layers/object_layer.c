#include "scene/build/layers/object_layer.h"

#include "assets/text/text.h"
#include "base/color.h"
#include "scene/build/layers/shapes.h"
#include "scene/build/layers/tile_art.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct object_place {
    struct builder *builder;
    const struct layer_place *place;
    const struct object *object;
    /* For a shape, the placement takes pixels round its origin to the flat canvas. A tile or a text
     * stands upright, and then it takes pixels from the corner of its box to the view. */
    struct affine placement;
    bool stands;
    struct point size;
};

static struct object_place place_object(struct builder *builder, const struct layer_place *place,
                                        const struct object *object)
{
    struct point origin =
        affine_apply(grid_projection(&place->grid), (struct point){object->x, object->y});
    struct affine shift = affine_shift(origin.x + place->layer->offset.x + (double)place->origin.x,
                                       origin.y + place->layer->offset.y + (double)place->origin.y);
    return (struct object_place){
        .builder = builder,
        .place = place,
        .object = object,
        .placement = affine_then(affine_turn(object->rotation), shift),
        .size = {object->width, object->height},
    };
}

/* In the isometric view a box keeps its shape, and only the middle of its base is projected. */
static void stand_up(struct object_place *at)
{
    struct point base = affine_apply(at->placement, (struct point){at->size.x / 2, at->size.y});
    struct point seen = affine_apply(at->builder->view.projection, base);
    at->placement = affine_then(at->placement, affine_shift(seen.x - base.x, seen.y - base.y));
    at->stands = true;
}

static void stand_tile_up(struct object_place *at, const struct tile_art *art)
{
    const struct grid *grid = &at->place->grid;
    if (at->size.x == 0)
        at->size.x = art->bitmap ? art->size.x : (double)grid->tile_width;
    if (at->size.y == 0)
        at->size.y = art->bitmap ? art->size.y : (double)grid->tile_height;
    struct point alignment = {grid->orientation == ISOMETRIC ? 0.5 : 0, 1};
    if (art->tileset && art->tileset->aligned)
        alignment = art->tileset->alignment;
    at->placement = affine_then(affine_shift(-alignment.x * at->size.x, -alignment.y * at->size.y),
                                at->placement);
    stand_up(at);
}

/* These are the corners of an object's polygon, or else of its box. */
struct corners {
    const struct point *points;
    size_t count;
    struct affine to_canvas;
};

/* The result may point into `box`. */
static struct corners corners_of(const struct object_place *at, struct point box[4])
{
    const struct object *object = at->object;
    box[0] = (struct point){0, 0};
    box[1] = (struct point){at->size.x, 0};
    box[2] = at->size;
    box[3] = (struct point){0, at->size.y};
    if (at->stands)
        return (struct corners){box, 4, at->placement};
    struct affine slant = affine_without_shift(grid_projection(&at->place->grid));
    slant = affine_then(slant, at->placement);
    if (object->point_count && (object->shape == SHAPE_POLYGON || object->shape == SHAPE_POLYLINE))
        return (struct corners){object->points, object->point_count, slant};
    return (struct corners){box, object->shape == SHAPE_POINT ? 1 : 4, slant};
}

/* Stands the object up if it is of that kind. `art` is set only for a tile object. */
static struct corners corners_in_view(struct object_place *at, struct tile_art *art,
                                      struct point box[4])
{
    const struct object *object = at->object;
    if (object->gid) {
        tile_art_find(at->builder, object->tilesets, object->gid, art, IGNORE_ERROR);
        stand_tile_up(at, art);
    } else if (object->shape == SHAPE_TEXT) {
        stand_up(at);
    }
    struct corners corners = corners_of(at, box);
    if (!at->stands)
        corners.to_canvas = affine_then(corners.to_canvas, at->builder->view.projection);
    return corners;
}

struct rect object_view_box(struct builder *builder, const struct layer_place *place,
                            const struct object *object)
{
    struct object_place at = place_object(builder, place, object);
    struct tile_art art;
    struct point box[4];
    struct corners corners = corners_in_view(&at, &art, box);
    return rect_around(corners.points, corners.count, corners.to_canvas);
}

struct point object_view_middle(struct builder *builder, const struct layer_place *place,
                                const struct object *object)
{
    struct object_place at = place_object(builder, place, object);
    struct tile_art art;
    struct point box[4];
    struct corners corners = corners_in_view(&at, &art, box);
    if (object->gid)
        return affine_apply(at.placement, tile_art_middle(place, &art, at.size));
    struct point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < corners.count; i++) {
        struct point corner = affine_apply(corners.to_canvas, corners.points[i]);
        low = (struct point){fmin(low.x, corner.x), fmin(low.y, corner.y)};
        high = (struct point){fmax(high.x, corner.x), fmax(high.y, corner.y)};
    }
    return (struct point){(low.x + high.x) / 2, (low.y + high.y) / 2};
}

/* An object is sorted by its lowest corner, but in the isometric view by the point it stands on. */
static const struct stamp_source *new_source(const struct object_place *at, uint32_t gid)
{
    struct stamp_source *source = builder_new_source(at->builder, at->place, at->object, gid);
    struct point box[4];
    struct corners corners = corners_of(at, box);
    if (at->stands && at->builder->view.projected) {
        box[0] = (struct point){at->size.x / 2, at->size.y};
        corners.count = 1;
    }
    source->sort_y = -INFINITY;
    for (size_t i = 0; i < corners.count; i++)
        source->sort_y = fmax(source->sort_y, affine_apply(corners.to_canvas, corners.points[i]).y);
    return source;
}

static bool report_missing_object(const struct object_place *at, const struct error *cause)
{
    char where[64] = "";
    /* A warning names no object, so that a missing file gives one for the layer and no more. */
    if (at->builder->options->allow_missing)
        return builder_report_missing(at->builder, at->place, at->place->layer->line, where, cause);
    if (at->object->id)
        snprintf(where, sizeof where, ", object %" PRId64, at->object->id);
    return builder_report_missing(at->builder, at->place, at->object->line, where, cause);
}

static bool add_tile_object(struct object_place at, stamp_list *stamps)
{
    struct builder *builder = at.builder;
    const struct object *object = at.object;
    struct tile_art art;
    struct error cause;
    bool found = tile_art_find(builder, object->tilesets, object->gid, &art, &cause);
    if (!found && !report_missing_object(&at, &cause))
        return false;
    stand_tile_up(&at, &art);
    struct stamp stamp =
        tile_art_stamp(builder, at.place, &art, at.size, at.placement, object->opacity);
    stamp.source = new_source(&at, object->gid);
    builder_add_standing(builder, stamp, stamps);
    if (builder->options->overlays.collision) {
        struct stamp shapes = tile_art_collision(builder, at.place, &art, at.size, at.placement);
        LIST_APPEND(builder->item_overlays, shapes);
    }
    return true;
}

static bool add_text_object(struct object_place at, stamp_list *stamps)
{
    struct builder *builder = at.builder;
    const struct object *object = at.object;
    struct position zoom = view_zoom(&builder->view);
    struct text_request request = {object->text, at.size, (double)max64(zoom.x, zoom.y),
                                   at.place->map->path};
    mark_list marks = {0};
    size_t arena_size = builder->arena->total_size;
    bool laid_out =
        text_lay_out(builder_fonts(builder), builder->arena, &request, &marks, builder->err);
    art_budget_count_since(builder->art_budget, arena_size);
    stand_up(&at);
    const struct stamp_source *source = new_source(&at, 0);
    /* Level text sits on whole pixels, which keeps it sharp. */
    if (object->rotation == 0)
        at.placement.dy = floor(at.placement.dy + 0.5);
    uint32_t pixel = pixel_scale(premultiply(object->text->color),
                                 opacity_factor(at.place->opacity * object->opacity));
    for (size_t i = 0; i < marks.count; i++) {
        struct stamp glyph = {
            .kind = STAMP_FILL_NONZERO,
            .pixel = pixel,
            .outline = marks.items[i].outline,
            .transform = affine_then(marks.items[i].transform, at.placement),
            .source = source,
        };
        builder_add_standing(builder, glyph, stamps);
    }
    free(marks.items);
    if (!laid_out)
        return FAIL_IN(builder->err, "%s:%d", at.place->map->path, object->line);
    return true;
}

static void add_shape_object(struct object_place at, stamp_list *stamps)
{
    const struct layer_place *place = at.place;
    struct shape_style style = {
        .grid = &place->grid,
        .paint = object_paint(at.builder, at.object, place->layer->color),
        .opacity = place->opacity * at.object->opacity,
        .casts_shadow = true,
    };
    size_t first = stamps->count;
    add_shape(at.builder, style, at.object, at.placement, stamps);
    const struct stamp_source *source = new_source(&at, 0);
    for (size_t i = first; i < stamps->count; i++)
        stamps->items[i].source = source;
}

static bool add_object(struct builder *builder, const struct layer_place *place,
                       const struct object *object, stamp_list *stamps)
{
    struct object_place at = place_object(builder, place, object);
    if (object->failure) {
        struct error cause;
        error_set(&cause, "%s", object->failure);
        if (!report_missing_object(&at, &cause))
            return false;
    }
    if (object->gid)
        return add_tile_object(at, stamps);
    if (object->shape == SHAPE_TEXT)
        return add_text_object(at, stamps);
    if (!builder->options->selection.hide_shapes &&
        !layer_filter_takes_marker(builder->layer_filter, place->layer, object))
        add_shape_object(at, stamps);
    return true;
}

struct sorted_object {
    double y;
    const struct object *object;
};

static int compare_by_y(const void *left, const void *right)
{
    const struct sorted_object *a = left, *b = right;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return COMPARE(a->object, b->object);
}

bool add_object_layer(struct builder *builder, const struct layer_place *place)
{
    const struct layer *layer = place->layer;
    struct sorted_object *order = allocate(layer->object_count, sizeof *order);
    double downwards = place->grid.origin_left ? -1 : 1;
    for (size_t i = 0; i < layer->object_count; i++)
        order[i] = (struct sorted_object){downwards * layer->objects[i].y, &layer->objects[i]};
    if (layer->sorted_by_y)
        qsort(order, layer->object_count, sizeof *order, compare_by_y);

    stamp_list stamps = {0};
    bool added = true;
    for (size_t i = 0; added && i < layer->object_count; i++) {
        /* The caller reports a spent budget. */
        if (art_budget_is_spent(builder->art_budget))
            break;
        if (layer_filter_takes_object(builder->layer_filter, layer, order[i].object))
            added = add_object(builder, place, order[i].object, &stamps);
    }
    free(order);
    LIST_APPEND(builder->passes, builder_item_pass(builder, stamps));
    return added;
}
