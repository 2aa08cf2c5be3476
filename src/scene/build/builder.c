#include "scene/build/builder.h"

#include "assets/text/text.h"
#include "base/dictionary.h"
#include "base/stated_limits.h"
#include "scene/build/levels.h"

#include <stdlib.h>

bool builder_start(struct builder *builder, struct arena *arena, const struct world *world,
                   const struct scene_options *options, struct image_store *images,
                   struct error *err)
{
    *builder = (struct builder){
        .arena = arena,
        .world = world,
        .options = options,
        .images = images,
        .err = err,
        .sprites = sprite_cache_new(arena, images, options->is_last),
        .shared_outlines = dictionary_new(arena),
        .listed_animations = dictionary_new(arena),
    };
    builder->art_budget = art_budget_new(arena, images, builder->sprites);
    builder->layer_filter = layer_filter_new(arena, &options->selection, world, err);
    return builder->layer_filter != NULL;
}

void builder_release(struct builder *builder)
{
    free(builder->passes.items);
    free(builder->view_passes.items);
    free(builder->upright.items);
    free(builder->cell_overlays.items);
    free(builder->item_overlays.items);
}

struct layer_place builder_map_place(const struct builder *builder, size_t member)
{
    struct placed_map placed = builder->world->maps[member];
    struct position origin = {placed.position.x - builder->canvas_corner.x,
                              placed.position.y - builder->canvas_corner.y};
    return (struct layer_place){.member = member,
                                .map = placed.map,
                                .grid = scene_grid(builder->options, placed.map),
                                .map_origin = origin,
                                .origin = origin,
                                .opacity = 1};
}

/* The shift is rounded to whole pixels, which keeps the art crisp. */
static int64_t parallax_shift(double lag, double camera, double origin)
{
    const int64_t farthest = (int64_t)MAX_COORDINATE;
    return clamp64(floor64(lag * (camera - origin) + 0.5), -farthest, farthest);
}

static struct position layer_origin(const struct builder *builder, const struct layer_place *place)
{
    struct position origin = place->map_origin;
    struct point lag = place->layer->parallax_lag;
    struct point still = place->map->parallax_origin;
    if (builder->has_camera) {
        origin.x += parallax_shift(lag.x, builder->camera.x, (double)origin.x + still.x);
        origin.y += parallax_shift(lag.y, builder->camera.y, (double)origin.y + still.y);
    }
    return origin;
}

bool builder_next_layer(const struct builder *builder, struct layer_place *place)
{
    const struct layer *layer = place->layer ? place->layer->next : NULL;
    size_t member = place->layer ? place->member + 1 : 0;
    for (; !layer && member < builder->world->map_count; member++) {
        *place = builder_map_place(builder, member);
        layer = place->map->layers;
    }
    if (!layer)
        return false;
    place->layer = layer;
    place->origin = layer_origin(builder, place);
    return true;
}

bool builder_next_drawn_layer(const struct builder *builder, struct layer_place *place)
{
    while (builder_next_layer(builder, place)) {
        if (layer_filter_takes_layer(builder->layer_filter, place->layer)) {
            place->opacity = layer_filter_opacity(builder->layer_filter, place->layer);
            return true;
        }
    }
    return false;
}

bool builder_report_missing(struct builder *builder, const struct layer_place *place, int line,
                            const char *where, const struct error *cause)
{
    *builder->err = *cause;
    error_prefix(builder->err, "layer '%s'%s", place->layer->name, where);
    if (line)
        error_prefix(builder->err, "%s:%d", place->map->path, line);
    else
        error_prefix(builder->err, "%s", place->map->path);
    return builder_tolerate_missing(builder);
}

bool builder_tolerate_missing(struct builder *builder)
{
    if (builder->options->allow_missing)
        warn(builder->options->warnings, "%s", builder->err->message);
    else if (!builder->options->is_nested)
        error_classify(builder->err, ERROR_MISSING_ART);
    return builder->options->allow_missing;
}

struct stamp_source *builder_new_source(struct builder *builder, const struct layer_place *place,
                                        const struct object *object, uint32_t gid)
{
    const struct tileset_list *tilesets = object ? object->tilesets : &place->map->tilesets;
    const struct tileset_entry *entry = gid ? tileset_list_find(tilesets, gid) : NULL;
    const struct tile *tile = entry ? tileset_list_find_tile(tilesets, gid) : NULL;
    struct z_level level = {0};
    if (builder->options->sorts_by_depth)
        level = level_find(&builder->options->project_classes, place->layer, object, tile);
    struct stamp_source source = {
        .map = place->map,
        .layer = place->layer,
        .object = object,
        .gid = gid,
        .tileset = entry ? entry->tileset : NULL,
        .animated = tile && tile->frame_count ? tile : NULL,
        .level = level.value,
    };
    return arena_copy(builder->arena, &source, 1, sizeof source);
}

struct pass builder_item_pass(struct builder *builder, stamp_list stamps)
{
    arena_defer(builder->arena, free, stamps.items);
    return (struct pass){.kind = PASS_ITEMS, .stamps = stamps.items, .stamp_count = stamps.count};
}

void builder_add_view_pass(struct builder *builder, struct pass pass)
{
    pass_list *passes = builder->view.projected ? &builder->view_passes : &builder->passes;
    LIST_APPEND(*passes, pass);
}

void builder_add_standing(struct builder *builder, struct stamp stamp, stamp_list *stamps)
{
    if (builder->view.projected)
        LIST_APPEND(builder->upright, stamp);
    else
        LIST_APPEND(*stamps, stamp);
}

struct fonts *builder_fonts(struct builder *builder)
{
    if (!builder->fonts)
        builder->fonts =
            fonts_new(builder->arena, builder->options->font_folder, builder->options->font_cache,
                      builder->options->font_observer, builder->options->warnings);
    return builder->fonts;
}
