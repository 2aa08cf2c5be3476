#include "base/color.h"
#include "base/dictionary.h"
#include "scene/build/tile_art.h"

#include <stdlib.h>

struct grid scene_grid(const struct scene_options *options, const struct map *map)
{
    struct grid grid = map->grid;
    if (options->overrides_orientation)
        grid.orientation = options->orientation;
    grid.origin_left = options->origin == ORIGIN_LEFT && grid.orientation == ISOMETRIC;
    return grid;
}

static void for_each_gid(struct builder *builder, const struct layer_site *site,
                         void (*act)(struct builder *, const struct tileset_list *, uint32_t gid))
{
    const struct layer *layer = site->layer;
    for (size_t code = 1; layer->cells && code < cells_code_count(layer->cells); code++)
        act(builder, &site->map->tilesets, cells_gid(layer->cells, code));
    for (size_t i = 0; i < layer->object_count; i++)
        if (layer->objects[i].gid &&
            layer_filter_takes_object(builder->layer_filter, &layer->objects[i]))
            act(builder, layer->objects[i].tilesets, layer->objects[i].gid);
}

static void list_if_animated(struct builder *builder, const struct tileset_list *tilesets,
                             uint32_t gid)
{
    const struct tile *tile = tileset_list_find_tile(tilesets, gid);
    if (!tile || !tile->frame_count)
        return;
    uintptr_t key = (uintptr_t)tile;
    void **listed = dictionary_slot(builder->listed_animations, &key, sizeof key);
    if (!*listed)
        ARENA_APPEND(&builder->scene->arena, builder->scene->animations,
                     (struct animated_tile){tileset_list_find(tilesets, gid)->tileset, tile});
    *listed = builder;
}

static bool list_animations(struct builder *builder, const struct layer_site *site)
{
    for_each_gid(builder, site, list_if_animated);
    return true;
}

static bool request_images(struct builder *builder, const struct layer_site *site)
{
    if (site->layer->image)
        image_store_request(builder->images, site->layer->image);
    for_each_gid(builder, site, tile_art_request);
    return true;
}

static bool add_layer(struct builder *builder, const struct layer_site *site)
{
    if (site->layer->kind == TILE_LAYER)
        return add_tile_layer(builder, site);
    return site->layer->kind == IMAGE_LAYER ? add_image_layer(builder, site)
                                            : add_object_layer(builder, site);
}

static uint32_t choose_background(const struct builder *builder)
{
    const struct scene_options *options = builder->options;
    uint32_t own = premultiply(builder->world->maps[0].map->background);
    uint32_t chosen = options->map_background ? own : premultiply(options->background);
    return options->flatten ? pixel_over(chosen ? chosen : own, COLOR_WHITE) : chosen;
}

static double output_pixel_size(int64_t zoom, struct ratio scale)
{
    return (double)(zoom * scale.denominator) / (double)scale.numerator;
}

/* Adds the pass to the first `*count`, if it draws anything. */
static bool keep_pass(struct scene *scene, struct pass pass, struct pass *kept, size_t *count)
{
    if (rect_is_empty(pass.bounds))
        return false;
    kept[(*count)++] = pass;
    size_t part_count;
    const struct pass *parts = pass_parts(&pass, &part_count);
    for (size_t i = 0; i < part_count; i++)
        if (parts[i].kind == PASS_ITEMS && parts[i].stamp_count > scene->max_items)
            scene->max_items = parts[i].stamp_count;
    return true;
}

/* A world has a pass for each layer of each map, and only a few touch any one place. */
static void index_passes(struct scene *scene)
{
    enum { FEWEST_INDEXED = 32 };
    if (scene->pass_count < FEWEST_INDEXED)
        return;
    struct rect *boxes = allocate(scene->pass_count, sizeof *boxes);
    /* Interpolation lets an unzoomed pass reach one pixel farther. */
    for (size_t i = 0; i < scene->pass_count; i++)
        boxes[i] = rect_grown(rect_in_steps(scene->passes[i].bounds, scene->passes[i].zoom), 1, 1);
    scene->pass_index = rect_index_new(&scene->arena, boxes, scene->pass_count);
    free(boxes);
}

size_t scene_find_passes(const struct scene *scene, struct rect area, uint32_t *found)
{
    if (scene->pass_index)
        return rect_index_search(scene->pass_index, area, found);
    for (uint32_t i = 0; i < scene->pass_count; i++)
        found[i] = i;
    return scene->pass_count;
}

/* Gives each pass its zoom. The bottom layers that fit whole pixels are composited at 1:1, which
 * gives the same picture for less work. The smooth filter treats every layer of copied tiles so,
 * because interpolating each tile by itself would show seams. */
static void settle_passes(struct builder *builder)
{
    struct scene *scene = builder->scene;
    struct pass *passes = builder->passes.items;
    bool smooth = scene->filter == FILTER_SMOOTH, all_unzoomed = true;
    struct settling zoomed = {scene->zoom,
                              {output_pixel_size(scene->zoom.x, scene->scale_x),
                               output_pixel_size(scene->zoom.y, scene->scale_y)},
                              smooth};
    struct settling unzoomed = {.zoom = {1, 1}};
    uint64_t serial = 0;
    for (size_t i = 0; i < builder->passes.count; i++) {
        struct pass pass = passes[i];
        enum pixel_fit fit = pass_fit(&pass);
        bool stays_small = smooth ? fit <= FIT_SHIFTED && (all_unzoomed || !pass_blends(&pass))
                                  : fit == FIT_WHOLE && all_unzoomed;
        pass_settle(&pass, stays_small ? &unzoomed : &zoomed, &scene->arena, &serial);
        if (keep_pass(scene, pass, passes, &scene->pass_count))
            all_unzoomed &= stays_small;
    }
    scene->passes = arena_copy(&scene->arena, passes, scene->pass_count, sizeof *passes);
    index_passes(scene);
    scene->flat_zoom = all_unzoomed && !(smooth && scene->projected) ? unzoomed.zoom : scene->zoom;
    if (!scene->projected)
        scene->zoom = scene->flat_zoom;

    passes = builder->view_passes.items;
    for (size_t i = 0; i < builder->view_passes.count; i++) {
        pass_settle(&passes[i], &zoomed, &scene->arena, &serial);
        keep_pass(scene, passes[i], passes, &scene->view_pass_count);
    }
    scene->view_passes = arena_copy(&scene->arena, passes, scene->view_pass_count, sizeof *passes);
}

/* Stamps depend on the scale, which may depend on the bounds, so the content is measured on a
 * scene of its own. The layers, frames and overlays of one map all get the same bounds. */
static bool fit_to_content(struct builder *builder)
{
    struct scene_options plain = *builder->options;
    plain.framing = (struct framing){0};
    plain.overlays = (struct overlays){0};
    plain.selection.only_layer = NULL;
    plain.time = 0;
    plain.warnings = NULL;
    if (plain.fit_size) {
        plain.fit_size = plain.tile_size = 0;
        plain.scale = (struct ratio){1, 1};
    }
    struct scene *whole = scene_new(builder->world, &plain, builder->images, builder->err);
    if (!whole)
        return false;
    struct scene *scene = builder->scene;
    struct rect canvas = rect_union(scene->flat_area, scene->view_area);
    scene->flat_area = scene_content(whole, false);
    scene->view_area = scene->projected ? scene_content(whole, true) : scene->flat_area;
    scene_free(whole);
    if (rect_is_empty(scene->view_area))
        return FAIL(builder->err, "%s: nothing is drawn, so %s gives no picture",
                    builder->world->path, setting_name(SETTING_CONTENT_BOUNDS));
    return check_canvas_size(builder,
                             rect_union(canvas, rect_union(scene->flat_area, scene->view_area)));
}

static bool measure(struct builder *builder)
{
    struct scene *scene = builder->scene;
    if (!measure_canvas(builder))
        return false;
    struct rect flat = scene->flat_area, view = scene->view_area;
    if ((builder->options->framing.bounds == BOUNDS_CONTENT && !fit_to_content(builder)) ||
        !frame_view(builder))
        return false;
    /* Parallax moves layers away from where the content was measured. */
    if (builder->has_camera && world_has_parallax(builder->world)) {
        scene->flat_area = rect_union(scene->flat_area, flat);
        scene->view_area = rect_union(scene->view_area, view);
    }
    return for_each_drawn_layer(builder, list_animations);
}

static bool add_layers(struct builder *builder)
{
    const cell_list *revealed = &builder->options->revealed_cells;
    for (size_t i = 0; i < revealed->count; i++)
        if (!check_named_cell(builder, SETTING_REVEAL, cell_as_point(revealed->items[i])))
            return false;
    if (!for_each_drawn_layer(builder, add_layer))
        return false;
    if (revealed->count && !builder->has_roof && !builder->world->is_part &&
        !builder->options->selection.only_layer)
        warn(builder->options->warnings,
             "%s: %s has no effect: no drawn tile layer has the class or name 'roof'",
             builder->world->path, setting_name(SETTING_REVEAL));
    return true;
}

static bool build_whole(struct builder *builder)
{
    if (!check_values(builder) || !for_each_drawn_layer(builder, request_images) ||
        !measure(builder) || !add_layers(builder) || !add_sprites(builder))
        return false;
    order_by_depth(builder);
    if (!add_overlays(builder))
        return false;
    struct scene *scene = builder->scene;
    struct grid grid = builder_map_site(builder, 0).grid;
    scene->filter = builder->options->filter;
    scene->soft_edges = builder->options->soft_edges;
    scene->background = choose_background(builder);
    scene->period = grid_period(&grid);
    settle_passes(builder);
    return check_workload(builder);
}

static struct scene *make_scene(const struct world *world, const struct scene_options *options,
                                struct image_store *images, bool (*build)(struct builder *),
                                struct error *err)
{
    struct scene *scene = allocate(1, sizeof *scene);
    struct builder builder = {
        .scene = scene,
        .world = world,
        .options = options,
        .images = images,
        .err = err,
        .sprites = sprite_cache_new(&scene->arena),
        .shared_outlines = dictionary_new(&scene->arena),
        .listed_animations = dictionary_new(&scene->arena),
    };
    builder.layer_filter = layer_filter_new(&scene->arena, &options->selection, world, err);
    bool built = builder.layer_filter && check_scene_limits(&builder) && build(&builder);
    free(builder.passes.items);
    free(builder.view_passes.items);
    free(builder.upright.items);
    free(builder.cell_overlays.items);
    free(builder.item_overlays.items);
    if (!built)
        scene_free(scene);
    return built ? scene : NULL;
}

struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err)
{
    return make_scene(world, options, images, build_whole, err);
}

struct scene *scene_measure(const struct world *world, const struct scene_options *options,
                            struct image_store *images, struct error *err)
{
    return make_scene(world, options, images, measure, err);
}

void scene_explain_size(const struct scene *scene, struct error *err)
{
    if (rect_contains(scene->window, scene->view_area))
        canvas_ends_explain(&scene->ends, err);
}

void scene_free(struct scene *scene)
{
    if (scene)
        arena_free(&scene->arena);
    free(scene);
}
