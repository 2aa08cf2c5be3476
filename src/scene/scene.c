#include "base/color.h"
#include "base/dictionary.h"
#include "scene/tile_art.h"

#include <math.h>
#include <stdlib.h>

struct grid builder_grid(const struct builder *builder, const struct map *map)
{
    struct grid grid = map->grid;
    if (builder->options->overrides_orientation)
        grid.orientation = builder->options->orientation;
    return grid;
}

bool builder_report_missing(struct builder *builder, const struct layer_site *site, int line,
                            const char *place, const struct error *cause)
{
    *builder->err = *cause;
    error_prefix(builder->err, "%s:%d: layer '%s'%s", site->map->path, line, site->layer->name,
                 place);
    if (builder->options->allow_missing)
        warn(builder->options->warnings, "%s", builder->err->message);
    else if (!builder->options->is_nested)
        error_append(builder->err, " (--allow-missing renders the map regardless)");
    return builder->options->allow_missing;
}

struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity)
{
    struct sprite_recipe recipe = {
        .bitmap = bitmap,
        .part = rect_at(0, 0, bitmap->width, bitmap->height),
        .copies = {1, 1},
        .opacity = opacity_factor(layer->opacity * opacity),
    };
    for (int channel = 0; channel < 4; channel++)
        recipe.tint[channel] = (uint32_t)lround(layer->tint[channel] * TINT_ONE);
    return recipe;
}

/* Stops at the first false. */
static bool for_each_drawn_layer(struct builder *builder,
                                 bool (*act)(struct builder *, const struct layer_site *))
{
    for (size_t i = 0; i < builder->world->map_count; i++) {
        struct placed_map placed = builder->world->maps[i];
        struct layer_site site = {placed.map,
                                  placed.map->layers,
                                  builder_grid(builder, placed.map),
                                  {placed.position.x - builder->canvas_corner.x,
                                   placed.position.y - builder->canvas_corner.y}};
        for (; site.layer; site.layer = site.layer->next)
            if (chooser_takes_layer(builder->chooser, site.layer) && !act(builder, &site))
                return false;
    }
    return true;
}

static bool request_images(struct builder *builder, const struct layer_site *site)
{
    const struct layer *layer = site->layer;
    if (layer->image)
        image_store_request(builder->images, layer->image);
    for (size_t code = 1; layer->cells && code < cells_code_count(layer->cells); code++)
        tile_art_request(builder, &site->map->tilesets, cells_gid(layer->cells, code));
    for (size_t i = 0; i < layer->object_count; i++)
        if (layer->objects[i].gid && chooser_takes_object(builder->chooser, &layer->objects[i]))
            tile_art_request(builder, layer->objects[i].tilesets, layer->objects[i].gid);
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

static int compare_by_depth(const void *left, const void *right)
{
    const struct upright_stamp *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static struct pass make_upright_pass(struct builder *builder)
{
    size_t count = builder->upright.count;
    struct stamp *stamps = arena_allocate(&builder->scene->arena, count, sizeof *stamps);
    if (count)
        qsort(builder->upright.items, count, sizeof *builder->upright.items, compare_by_depth);
    for (size_t i = 0; i < count; i++)
        stamps[i] = builder->upright.items[i].stamp;
    return (struct pass){.kind = PASS_ITEMS, .stamps = stamps, .stamp_count = count};
}

static double output_pixel_size(int64_t zoom, struct ratio scale)
{
    return (double)(zoom * scale.denominator) / (double)scale.numerator;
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
        if (rect_is_empty(pass.bounds))
            continue;
        all_unzoomed &= stays_small;
        passes[scene->pass_count++] = pass;
        if (pass.kind == PASS_ITEMS && pass.stamp_count > scene->most_items)
            scene->most_items = pass.stamp_count;
    }
    scene->passes = arena_copy(&scene->arena, passes, scene->pass_count, sizeof *passes);
    scene->flat_zoom = all_unzoomed && !(smooth && scene->projected) ? unzoomed.zoom : scene->zoom;
    if (!scene->projected) {
        scene->zoom = scene->flat_zoom;
        return;
    }
    scene->upright = make_upright_pass(builder);
    pass_settle(&scene->upright, &zoomed, &scene->arena, &serial);
    if (scene->upright.stamp_count > scene->most_items)
        scene->most_items = scene->upright.stamp_count;
}

struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err)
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
    };
    builder.chooser = chooser_new(&scene->arena, &options->selection, world, err);
    bool built = builder.chooser && for_each_drawn_layer(&builder, request_images) &&
                 measure_canvas(&builder) && for_each_drawn_layer(&builder, add_layer);
    if (built) {
        struct grid grid = builder_grid(&builder, world->maps[0].map);
        scene->filter = options->filter;
        scene->soft_edges = options->soft_edges;
        scene->background = choose_background(&builder);
        scene->period = grid_period(&grid);
        settle_passes(&builder);
    }
    free(builder.passes.items);
    free(builder.upright.items);
    if (!built)
        scene_free(scene);
    return built ? scene : NULL;
}

void scene_free(struct scene *scene)
{
    if (scene)
        arena_free(&scene->arena);
    free(scene);
}
