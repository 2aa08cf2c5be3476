/* Reports the values that the loader could not read, if the picture depends on them. */
#include "scene/build/steps.h"

#include "scene/build/layers/shapes.h"
#include "scene/build/levels.h"

/* Takes the `unreadable` of a value that the picture depends on, which is NULL if all is well. */
static bool require(struct builder *builder, const char *unreadable)
{
    if (!unreadable)
        return true;
    error_set(builder->err, "%s", unreadable);
    return builder_tolerate_missing(builder);
}

/* Each of `layer` and `object` may be NULL, and `gid` may be 0. */
static bool check_level(struct builder *builder, const struct layer *layer,
                        const struct object *object, const struct tileset_list *tilesets,
                        uint32_t gid)
{
    if (!builder->options->sorts_by_depth)
        return true;
    const struct tile *tile = gid ? tileset_list_find_tile(tilesets, gid) : NULL;
    struct z_level level = level_find(&builder->options->project_classes, layer, object, tile);
    return require(builder, level.unreadable);
}

static bool check_tileset(struct builder *builder, const struct tileset *tileset, bool may_stretch)
{
    if (tileset->atlas && !require(builder, tileset->atlas->unreadable))
        return false;
    if (!may_stretch)
        return true;
    return require(builder, tileset->unreadable.fill_mode);
}

static bool has_cell_size(const struct tileset *tileset, const struct grid *grid)
{
    return tileset->atlas && tileset->tile_width == grid->tile_width &&
           tileset->tile_height == grid->tile_height;
}

static bool check_cell(struct builder *builder, const struct layer_place *place, uint32_t gid)
{
    const struct tileset_entry *entry = tileset_list_find(&place->map->tilesets, gid);
    if (!entry)
        return true;
    const struct tileset *tileset = entry->tileset;
    enum orientation orientation = place->grid.orientation;
    bool fits = has_cell_size(tileset, &place->grid);
    bool overlaps =
        !(fits || tileset->fit_to_grid) || tileset->tile_offset.x || tileset->tile_offset.y;
    bool order_shows = orientation == OBLIQUE || (orientation == ORTHOGONAL && overlaps);
    if (!check_level(builder, NULL, NULL, &place->map->tilesets, gid))
        return false;
    if (!check_tileset(builder, tileset, tileset->fit_to_grid && !fits))
        return false;
    if (!fits && !require(builder, tileset->unreadable.render_size))
        return false;
    if (!order_shows)
        return true;
    return require(builder, place->map->unreadable.render_order);
}

/* Tiled ignores a tint that is no colour, and maps that look right there have one. */
static bool check_blending(struct builder *builder, const struct layer *layer)
{
    if (layer->unreadable.tint)
        warn(builder->options->warnings, "%s; it is ignored", layer->unreadable.tint);
    return require(builder, layer->unreadable.mode);
}

static bool check_tile_layer(struct builder *builder, const struct layer_place *place)
{
    const struct cells *cells = place->layer->cells;
    if (cells_code_count(cells) <= 1)
        return true;
    for (size_t code = 1; code < cells_code_count(cells); code++)
        if (!check_cell(builder, place, cells_gid(cells, code)))
            return false;
    return check_blending(builder, place->layer);
}

static bool check_image_layer(struct builder *builder, const struct layer *layer)
{
    if (!layer->image)
        return true;
    if (!require(builder, layer->image->unreadable))
        return false;
    if (!require(builder, layer->unreadable.repeat))
        return false;
    return check_blending(builder, layer);
}

static bool check_shape(struct builder *builder, const struct layer *layer,
                        const struct object *object)
{
    if (builder->options->selection.hide_shapes)
        return true;
    struct class_color paint = object_paint(builder, object, layer->color);
    return require(builder, paint.name ? paint.unreadable : layer->unreadable.color);
}

static bool check_object(struct builder *builder, const struct layer *layer,
                         const struct object *object)
{
    /* Until its visibility is known, it may be drawn. */
    struct object shown = *object;
    shown.visible = object->visible || object->unreadable;
    if (!layer_filter_takes_object(builder->layer_filter, layer, &shown))
        return true;
    if (!require(builder, object->unreadable))
        return false;
    if (!check_level(builder, NULL, object, object->tilesets, object->gid))
        return false;
    if (!object->gid && object->shape == SHAPE_TEXT)
        return require(builder, object->text->unreadable);
    if (!object->gid)
        return check_shape(builder, layer, object);
    const struct tileset_entry *entry = tileset_list_find(object->tilesets, object->gid);
    if (!entry)
        return true;
    if (!check_tileset(builder, entry->tileset, true))
        return false;
    if (!require(builder, entry->tileset->unreadable.alignment))
        return false;
    return check_blending(builder, layer);
}

static bool check_layer(struct builder *builder, const struct layer_place *place)
{
    const struct layer *layer = place->layer;
    bool has_camera = builder->options->framing.viewport.x != 0;
    bool moves = has_camera && (layer->parallax_lag.x != 0 || layer->parallax_lag.y != 0);
    bool heeds_visibility = !builder->options->selection.ignore_visibility;
    if (heeds_visibility && !require(builder, layer->unreadable.visible))
        return false;
    if (has_camera && !require(builder, layer->unreadable.parallax))
        return false;
    if (moves && !require(builder, place->map->unreadable.parallax_origin))
        return false;
    if (!check_level(builder, layer, NULL, NULL, 0))
        return false;
    if (layer->kind == TILE_LAYER)
        return check_tile_layer(builder, place);
    if (layer->kind == IMAGE_LAYER)
        return check_image_layer(builder, layer);
    for (size_t i = 0; i < layer->object_count; i++)
        if (!check_object(builder, layer, &layer->objects[i]))
            return false;
    return true;
}

bool check_unreadable_values(struct builder *builder)
{
    const struct scene_options *options = builder->options;
    const struct world *world = builder->world;
    for (size_t i = 0; i < world->map_count; i++) {
        const struct map *map = world->maps[i].map;
        struct grid grid = scene_grid(options, map);
        if (grid_is_staggered(&grid) && !require(builder, map->unreadable.stagger))
            return false;
    }
    bool shows_background = options->map_background || (options->flatten && !options->background);
    if (shows_background && !require(builder, world->maps[0].map->unreadable.background))
        return false;
    struct layer_place place = {0};
    while (builder_next_drawn_layer(builder, &place))
        if (!check_layer(builder, &place))
            return false;
    return true;
}
