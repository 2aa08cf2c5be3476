#include "webmap/slices.h"

#include <string.h>

struct cutter {
    struct arena *arena;
    const struct scene_options *options;
    const struct layer_filter *filter;
    slice_list *slices;
    LIST(struct dictionary *) layers; /* Each slice has a set of them. */
};

/* `toggled` is NULL for a slice with no switch. */
static void add_slice(struct cutter *cutter, const struct layer *toggled)
{
    const struct scene_options *options = cutter->options;
    struct slice slice = {
        .name = toggled ? toggled->name : NULL,
        .starts_shown = !toggled || toggled->visible || options->selection.ignore_visibility,
        .options = *options,
    };
    struct dictionary *layers = dictionary_new(cutter->arena);
    slice.options.selection.slice = layers;
    slice.options.sprites.count = 0;
    slice.options.overlays = (struct overlays){.collision = options->overlays.collision,
                                               .names = options->overlays.names};
    if (cutter->slices->count) {
        slice.options.background = 0;
        slice.options.map_background = false;
    }
    ARENA_APPEND(cutter->arena, *cutter->slices, slice);
    ARENA_APPEND(cutter->arena, cutter->layers, layers);
}

static bool has_switch(const struct slice *slice, const struct layer *toggled)
{
    if (!slice->name || !toggled)
        return !slice->name && !toggled;
    return !strcmp(slice->name, toggled->name);
}

/* The lowest slice from `first` up that has that switch. It is added if there is none. */
static size_t find_slice(struct cutter *cutter, size_t first, const struct layer *toggled)
{
    for (size_t i = first; i < cutter->slices->count; i++)
        if (has_switch(&cutter->slices->items[i], toggled))
            return i;
    add_slice(cutter, toggled);
    return cutter->slices->count - 1;
}

/* The maps of a world share slices, or there would be some for each. */
static void cut_map(struct cutter *cutter, const struct map *map)
{
    size_t number = 0;
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (!layer_filter_takes_layer(cutter->filter, layer))
            continue;
        number = find_slice(cutter, number, layer_filter_find_toggled(cutter->filter, layer));
        uintptr_t address = (uintptr_t)layer;
        *dictionary_slot(cutter->layers.items[number], &address, sizeof address) = cutter;
        if (number && layer->mode != BLEND_NORMAL)
            warn(cutter->options->warnings,
                 "%s:%d: layer '%s' has a switch or lies above one, so it cannot blend with the "
                 "layers below that",
                 map->path, layer->line, layer->name);
    }
}

/* Sprites and the marks on cells belong to no layer, and go over all of them. */
static void add_top_slice(struct cutter *cutter)
{
    const struct scene_options *options = cutter->options;
    const struct overlays *overlays = &options->overlays;
    if (!options->sprites.count && !overlays->grid && !overlays->coordinates &&
        !overlays->highlights.count)
        return;
    size_t number = find_slice(cutter, cutter->slices->count - 1, NULL);
    cutter->slices->items[number].options.sprites = options->sprites;
    cutter->slices->items[number].options.overlays = *overlays;
}

bool slices_cut(struct arena *arena, const struct session *session, slice_list *slices,
                struct error *err)
{
    const struct scene_options *options = &session->options;
    const struct world *world = session->world;
    struct cutter cutter = {.arena = arena, .options = options, .slices = slices};
    add_slice(&cutter, NULL);
    if (options->selection.toggled_layers.count) {
        cutter.filter = layer_filter_new(arena, &options->selection, world, err);
        if (!cutter.filter)
            return false;
        for (size_t i = 0; i < world->map_count; i++)
            cut_map(&cutter, world->maps[i].map);
    }
    if (slices->count == 1) {
        slices->items[0].options = *options;
        return true;
    }
    add_top_slice(&cutter);
    if (options->sorts_by_depth || options->isometric)
        warn(options->warnings,
             "a layer with a switch keeps its place among the layers, so %s "
             "orders only what lies on one side of it",
             setting_name(options->sorts_by_depth ? SETTING_DEPTH_SORT : SETTING_ISOMETRIC));
    return true;
}
