/* The steps that make a view and a scene, in their order. Each step reads what those before it
 * have left in the builder. */
#include "base/dictionary.h"
#include "scene/build/layers/object_layer.h"
#include "scene/build/layers/reveal.h"
#include "scene/build/steps.h"
#include "scene/build/view/canvas.h"

static void list_if_animated(struct builder *builder, const struct tileset_list *tilesets,
                             uint32_t gid)
{
    const struct tile *tile = tileset_list_find_tile(tilesets, gid);
    if (!tile || !tile->frame_count)
        return;
    if (!dictionary_add(builder->listed_animations, ADDRESS_KEY(tile)))
        return;
    const struct tileset *tileset = tileset_list_find(tilesets, gid)->tileset;
    ARENA_APPEND(builder->arena, builder->animations, (struct animated_tile){tileset, tile});
}

static void list_animations(struct builder *builder, const struct layer_place *place)
{
    const struct layer *layer = place->layer;
    size_t code_count = layer->cells ? cells_code_count(layer->cells) : 0;
    for (size_t code = 1; code < code_count; code++)
        list_if_animated(builder, &place->map->tilesets, cells_gid(layer->cells, code));
    for (size_t i = 0; i < layer->object_count; i++) {
        const struct object *object = &layer->objects[i];
        if (object->gid && layer_filter_takes_object(builder->layer_filter, layer, object))
            list_if_animated(builder, object->tilesets, object->gid);
    }
}

static bool add_layer(struct builder *builder, const struct layer_place *place)
{
    if (place->layer->kind == TILE_LAYER)
        return add_tile_layer(builder, place);
    if (place->layer->kind == IMAGE_LAYER)
        return add_image_layer(builder, place);
    return add_object_layer(builder, place);
}

/* Makes the builder's view, and lists its animations. */
static bool build_view(struct builder *builder)
{
    if (!measure_canvas(builder))
        return false;
    struct view whole = builder->view;
    if (builder->options->framing.bounds == BOUNDS_CONTENT && !fit_to_content(builder))
        return false;
    if (!frame_view(builder))
        return false;
    /* Parallax moves layers away from where the content was measured. */
    if (builder->has_camera && world_has_parallax(builder->world)) {
        builder->view.flat_area = rect_union(builder->view.flat_area, whole.flat_area);
        builder->view.area = rect_union(builder->view.area, whole.area);
    }
    struct layer_place place = {0};
    while (builder_next_drawn_layer(builder, &place))
        list_animations(builder, &place);
    return true;
}

static bool add_overlays(struct builder *builder)
{
    const struct overlays *overlays = &builder->options->overlays;
    for (size_t i = 0; i < builder->cell_overlays.count; i++)
        LIST_APPEND(builder->passes, builder->cell_overlays.items[i]);
    bool marks_cells = overlays->grid || overlays->coordinates;
    for (size_t i = 0; marks_cells && i < builder->world->map_count; i++) {
        struct layer_place place = builder_map_place(builder, i);
        if (!add_cell_marks(builder, &place))
            return false;
    }
    for (size_t i = 0; i < overlays->highlights.count; i++)
        if (!add_highlight(builder, overlays->highlights.items[i]))
            return false;
    if (overlays->names && !add_names(builder))
        return false;
    builder_add_view_pass(builder, builder_item_pass(builder, builder->item_overlays));
    builder->item_overlays = (stamp_list){0};
    return true;
}

/* Stamps depend on the scale and the camera, so the view must have been built. */
static bool build_passes(struct builder *builder)
{
    if (!check_revealed_cells(builder))
        return false;
    struct layer_place place = {0};
    while (builder_next_drawn_layer(builder, &place)) {
        if (!add_layer(builder, &place))
            return false;
        if (!art_budget_check(builder->art_budget, place.map, place.layer, builder->err))
            return false;
    }
    warn_if_no_roof(builder);
    if (!add_sprites(builder))
        return false;
    order_by_depth(builder);
    /* Overlays take no part in the order by depth: they go over everything. */
    return add_overlays(builder);
}

static bool build_scene(struct builder *builder, struct scene *scene)
{
    if (!check_scene_limits(builder))
        return false;
    if (!check_unreadable_values(builder))
        return false;
    if (!build_view(builder))
        return false;
    if (!build_passes(builder))
        return false;
    builder->met_damaged_art = !sprite_cache_finish(builder->sprites);
    if (builder->met_damaged_art)
        return false;
    if (builder->options->keeps_palette && !keep_palette(builder, scene))
        return false;
    settle_scene(builder, scene);
    return check_workload(scene, builder->world->path, builder->err);
}

struct scene *scene_new(const struct world *world, const struct scene_options *options,
                        struct image_store *images, struct error *err)
{
    struct scene *scene = allocate(1, sizeof *scene);
    struct builder builder;
    bool built = builder_start(&builder, &scene->arena, world, options, images, err);
    if (built)
        built = build_scene(&builder, scene);
    builder_release(&builder);
    if (built)
        return scene;
    scene_free(scene);
    /* The store now knows of the damage, so the next build meets it where the art is used. */
    return builder.met_damaged_art ? scene_new(world, options, images, err) : NULL;
}

bool scene_change_view(struct scene *scene, const struct view *view, const char *path,
                       struct error *err)
{
    struct scene changed = *scene;
    changed.view = *view;
    if (!check_workload(&changed, path, err))
        return false;
    scene->view = *view;
    return true;
}

static void place_objects(struct builder *builder, const struct layer_place *place,
                          placed_object_list *objects)
{
    for (size_t i = 0; i < place->layer->object_count; i++) {
        const struct object *object = &place->layer->objects[i];
        struct point middle =
            affine_apply(builder->view.to_output, object_view_middle(builder, place, object));
        ARENA_APPEND(builder->arena, *objects,
                     (struct placed_object){place->member, place->layer, object, middle});
    }
}

const struct view *view_measure(struct arena *arena, const struct world *world,
                                const struct scene_options *options, struct image_store *images,
                                struct view_extras extras, struct error *err)
{
    struct builder builder;
    bool measured = builder_start(&builder, arena, world, options, images, err) &&
                    check_scene_limits(&builder) && build_view(&builder);
    struct layer_place place = {0};
    while (measured && extras.objects && builder_next_layer(&builder, &place))
        place_objects(&builder, &place, extras.objects);
    if (extras.animations)
        *extras.animations = builder.animations;
    builder_release(&builder);
    return measured ? arena_copy(arena, &builder.view, 1, sizeof builder.view) : NULL;
}
