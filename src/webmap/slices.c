#include "webmap/slices.h"

#include "base/names.h"
#include "webmap/place_index.h"

#include <string.h>

/* How far up the slices one map of a world reaches. */
struct member_extent {
    struct rect area;
    size_t top_slice;
};

struct cutter {
    struct arena *arena;
    const struct scene_options *options;
    const struct layer_filter *filter;
    slice_list *slices;
    LIST(struct dictionary *) layers; /* Each slice has a set of them. */
    struct dictionary *spellings; /* It takes a switch's name in lower case to the first seen. */
    LIST(struct member_extent) members;
};

/* A NULL `name` is for a slice with no switch. */
static void add_slice(struct cutter *cutter, const char *name, bool starts_shown)
{
    const struct scene_options *options = cutter->options;
    struct slice slice = {.name = name, .starts_shown = starts_shown, .options = *options};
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

/* Names that differ only in letter case share a switch, and get the same pointer. */
static const char *switch_name(struct cutter *cutter, const struct layer *toggled)
{
    const char *key = name_fold_case(cutter->arena, toggled->name);
    const char **spelling = dictionary_text_slot(cutter->spellings, key);
    if (!*spelling)
        *spelling = toggled->name;
    return *spelling;
}

/* The lowest slice from `first` up that has the switch of that layer, and starts as it does. It is
 * added if there is none. `toggled` is NULL for a slice with no switch. */
static size_t find_slice(struct cutter *cutter, size_t first, const struct layer *toggled)
{
    const char *name = toggled ? switch_name(cutter, toggled) : NULL;
    bool is_shown = !toggled || toggled->visible || cutter->options->selection.ignore_visibility;
    for (size_t i = first; i < cutter->slices->count; i++) {
        const struct slice *slice = &cutter->slices->items[i];
        if (slice->name == name && slice->starts_shown == is_shown)
            return i;
    }
    add_slice(cutter, name, is_shown);
    return cutter->slices->count - 1;
}

/* A map covers the earlier ones that it overlaps, so it must not start below their top slices. */
static size_t lowest_slice_for(const struct cutter *cutter, struct rect area)
{
    size_t lowest = 0;
    for (size_t i = 0; i < cutter->members.count; i++) {
        const struct member_extent *earlier = &cutter->members.items[i];
        if (earlier->top_slice > lowest && rects_overlap(earlier->area, area))
            lowest = earlier->top_slice;
    }
    return lowest;
}

/* The maps of a world share slices, or there would be some for each. */
static void cut_map(struct cutter *cutter, const struct placed_map *member)
{
    const struct map *map = member->map;
    struct grid grid = scene_grid(cutter->options, map);
    struct rect area = rect_moved(grid_pixel_rect(&grid, member_cells(map)), member->position.x,
                                  member->position.y);
    size_t number = lowest_slice_for(cutter, area);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (!layer_filter_takes_layer(cutter->filter, layer))
            continue;
        number = find_slice(cutter, number, layer_filter_find_toggled(cutter->filter, layer));
        dictionary_add(cutter->layers.items[number], ADDRESS_KEY(layer));
        if (number && layer->mode != BLEND_NORMAL)
            warn(cutter->options->warnings,
                 "%s:%d: layer '%s' has a switch or lies above one, so it cannot blend with the "
                 "layers below that",
                 map->path, layer->line, layer->name);
    }
    ARENA_APPEND(cutter->arena, cutter->members, (struct member_extent){area, number});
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
    add_slice(&cutter, NULL, true);
    if (options->selection.toggled_layers.count) {
        cutter.filter = layer_filter_new(arena, &options->selection, world, err);
        if (!cutter.filter)
            return false;
        cutter.spellings = dictionary_new(arena);
        for (size_t i = 0; i < world->map_count; i++)
            cut_map(&cutter, &world->maps[i]);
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
