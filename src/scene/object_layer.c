/* Object layers: their order, and where tile objects and text go. */
#include "base/color.h"
#include "scene/tile_art.h"
#include "text/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct object_site {
    struct builder *builder;
    const struct layer_site *site;
    const struct object *object;
    struct affine placement; /* from pixels round the object's origin to the canvas */
    double depth;            /* in the isometric view */
    stamp_list *stamps;
};

/* In the isometric view a box keeps its shape, and only its feet are projected. */
static void stand_up(struct object_site *at, struct point size)
{
    const struct scene *scene = at->builder->scene;
    if (!scene->projected)
        return;
    struct point feet = affine_apply(at->placement, (struct point){size.x / 2, size.y});
    struct point seen = affine_apply(scene->projection, feet);
    at->placement = affine_then(at->placement, affine_shift(seen.x - feet.x, seen.y - feet.y));
    at->depth = seen.y;
}

static void add_standing_stamp(const struct object_site *at, struct stamp stamp)
{
    struct builder *builder = at->builder;
    struct upright_stamp upright = {at->depth, builder->upright.count, stamp};
    if (builder->scene->projected)
        LIST_APPEND(builder->upright, upright);
    else
        LIST_APPEND(*at->stamps, stamp);
}

static bool report_missing_object(const struct object_site *at, const struct error *cause)
{
    char place[64] = "";
    if (at->builder->options->allow_missing)
        return builder_report_missing(at->builder, at->site, at->site->layer->line, place, cause);
    if (at->object->id)
        snprintf(place, sizeof place, ", object %" PRId64, at->object->id);
    return builder_report_missing(at->builder, at->site, at->object->line, place, cause);
}

static bool add_tile_object(struct object_site at)
{
    const struct object *object = at.object;
    const struct grid *grid = &at.site->grid;
    struct tile_art art;
    struct error cause;
    if (!tile_art_find(at.builder, object->tilesets, object->gid, &art, &cause)) {
        if (!report_missing_object(&at, &cause))
            return false;
        art.size = (struct point){(double)grid->tile_width, (double)grid->tile_height};
    }
    struct point size = {object->width != 0 ? object->width : art.size.x,
                         object->height != 0 ? object->height : art.size.y};
    struct point alignment = {grid->orientation == ISOMETRIC ? 0.5 : 0, 1};
    if (art.tileset && art.tileset->aligned)
        alignment = art.tileset->alignment;
    at.placement =
        affine_then(affine_shift(-alignment.x * size.x, -alignment.y * size.y), at.placement);
    stand_up(&at, size);
    add_standing_stamp(
        &at, tile_art_stamp(at.builder, at.site, &art, size, at.placement, object->opacity));
    return true;
}

static bool add_text_object(struct object_site at)
{
    struct builder *builder = at.builder;
    const struct object *object = at.object;
    struct scene *scene = builder->scene;
    if (!builder->fonts)
        builder->fonts =
            fonts_new(&scene->arena, builder->options->font_folder, builder->options->warnings);
    struct point size = {object->width, object->height};
    struct text_request request = {object->text, size, (double)max64(scene->zoom.x, scene->zoom.y),
                                   at.site->map->path};
    mark_list marks = {0};
    bool done = text_lay_out(builder->fonts, &scene->arena, &request, &marks, builder->err);
    stand_up(&at, size);
    /* Level text sits on whole pixels, which keeps it sharp. */
    if (object->rotation == 0)
        at.placement.dy = floor(at.placement.dy + 0.5);
    uint32_t pixel = pixel_scale(premultiply(object->text->color),
                                 opacity_factor(at.site->layer->opacity * object->opacity));
    for (size_t i = 0; i < marks.count; i++)
        add_standing_stamp(&at,
                           (struct stamp){
                               .kind = STAMP_FILL_NONZERO,
                               .pixel = pixel,
                               .outline = marks.items[i].outline,
                               .transform = affine_then(marks.items[i].transform, at.placement),
                           });
    free(marks.items);
    return done || FAIL_IN(builder->err, "%s:%d", at.site->map->path, object->line);
}

static bool add_object(struct builder *builder, const struct layer_site *site,
                       const struct object *object, stamp_list *stamps)
{
    struct point origin =
        affine_apply(grid_projection(&site->grid), (struct point){object->x, object->y});
    struct affine shift = affine_shift(origin.x + site->layer->offset.x + (double)site->origin.x,
                                       origin.y + site->layer->offset.y + (double)site->origin.y);
    struct object_site at = {
        builder, site, object, affine_then(affine_turn(object->rotation), shift), 0, stamps};
    if (object->failure) {
        struct error cause;
        error_set(&cause, "%s", object->failure);
        if (!report_missing_object(&at, &cause))
            return false;
    }
    if (object->gid && !gid_counts_as_empty(builder, site, object->tilesets, object->gid))
        return add_tile_object(at);
    if (object->shape == SHAPE_TEXT)
        return add_text_object(at);
    if (!builder->options->selection.hide_shapes)
        add_shape(builder, site, object, at.placement, stamps);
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
    return (a->object > b->object) - (a->object < b->object);
}

bool add_object_layer(struct builder *builder, const struct layer_site *site)
{
    const struct layer *layer = site->layer;
    struct sorted_object *order = allocate(layer->object_count, sizeof *order);
    for (size_t i = 0; i < layer->object_count; i++)
        order[i] = (struct sorted_object){layer->objects[i].y, &layer->objects[i]};
    if (layer->sorted_by_y)
        qsort(order, layer->object_count, sizeof *order, compare_by_y);

    stamp_list stamps = {0};
    bool done = true;
    for (size_t i = 0; i < layer->object_count && done; i++)
        if (chooser_takes_object(builder->chooser, order[i].object))
            done = add_object(builder, site, order[i].object, &stamps);
    free(order);
    arena_defer(&builder->scene->arena, free, stamps.items);
    LIST_APPEND(
        builder->passes,
        (struct pass){.kind = PASS_ITEMS, .stamps = stamps.items, .stamp_count = stamps.count});
    return done;
}
