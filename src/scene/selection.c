#include "scene/selection.h"

enum { MAX_NAMES_LISTED = 30 };

struct layer_filter {
    const struct selection *selection;
    struct selectors show_layers, hide_layers, show_objects, hide_objects, markers, toggled_layers;
    struct selectors show_classes, hide_classes;
    bool has_layer_of_shown_class;
    struct selector *opacities; /* There is one for each of the selection's rules. */
};

static void describe_nothing_shown(const char *typed, const named_list *layers, struct error *err)
{
    selector_describe_miss(setting_name(SETTING_SHOW_LAYER), typed, "layer",
                           selector_nearest_name(typed, layers), err);
    error_append(err, layers->count ? "; the layers are" : "; there are no layers");
    struct arena scratch = {0};
    struct dictionary *seen = dictionary_new(&scratch);
    size_t listed = 0;
    for (size_t i = 0; i < layers->count; i++) {
        if (!dictionary_add_key(seen, layers->items[i].name))
            continue;
        if (listed == MAX_NAMES_LISTED) {
            error_append(err, "...");
            break;
        }
        error_append(err, "%s '%s'", listed ? "," : "", layers->items[i].name);
        listed++;
    }
    arena_free(&scratch);
}

/* If all the layers that are asked for by name are invisible, returns the first, and else NULL. */
static const struct layer *find_only_invisible(const struct layer_filter *filter,
                                               const struct world *world)
{
    const struct layer *invisible = NULL;
    if (!filter->show_layers.count || filter->selection->ignore_visibility)
        return NULL;
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            if (layer->kind == GROUP_LAYER || !selectors_match_layer(filter->show_layers, layer))
                continue;
            if (layer->visible)
                return NULL;
            if (!invisible)
                invisible = layer;
        }
    }
    return invisible;
}

/* Fails if layers are asked for by name, and none of them can be drawn. */
static bool check_shown_layers(const struct layer_filter *filter, const struct world *world,
                               const named_list *layers, struct error *err)
{
    const struct layer *invisible = find_only_invisible(filter, world);
    if (invisible)
        return FAIL_AS(err, ERROR_ONLY_INVISIBLE_LAYERS,
                       "%s: only invisible layers are selected, such as '%s'", world->path,
                       invisible->name);
    if (selectors_show_something(filter->show_layers, layers))
        return true;
    describe_nothing_shown(filter->selection->show_layers.items[0], layers, err);
    return FAIL_IN(err, "%s", world->path);
}

struct layer_filter *layer_filter_new(struct arena *arena, const struct selection *selection,
                                      const struct world *world, struct error *err)
{
    struct arena scratch = {0};
    struct world_names names = world_list_names(&scratch, selection_wants(selection), world);
    struct layer_filter *filter = ARENA_NEW(arena, struct layer_filter);
    filter->selection = selection;
    filter->show_layers = selectors_fit(arena, &selection->show_layers, &names.layers);
    filter->hide_layers = selectors_fit(arena, &selection->hide_layers, &names.layers);
    filter->show_objects = selectors_fit(arena, &selection->show_objects, &names.objects);
    filter->hide_objects = selectors_fit(arena, &selection->hide_objects, &names.objects);
    filter->show_classes = selectors_fit(arena, &selection->show_classes, &names.classes);
    filter->hide_classes = selectors_fit(arena, &selection->hide_classes, &names.classes);
    filter->has_layer_of_shown_class =
        selectors_match_some(filter->show_classes, &names.layer_classes);
    filter->markers = selectors_fit(arena, &selection->markers, &names.markers);
    filter->toggled_layers = selectors_fit(arena, &selection->toggled_layers, &names.layers);
    filter->opacities = arena_allocate(arena, selection->opacities.count, sizeof(struct selector));
    for (size_t i = 0; i < selection->opacities.count; i++)
        filter->opacities[i] =
            selector_fit(arena, selection->opacities.items[i].selector, &names.layers);
    if (!world->is_part && !check_shown_layers(filter, world, &names.layers, err))
        filter = NULL;
    arena_free(&scratch);
    return filter;
}

/* Returns NULL if no rule matches the layer. */
static const struct opacity_rule *find_opacity_rule(const struct layer_filter *filter,
                                                    const struct layer *layer)
{
    for (size_t i = filter->selection->opacities.count; i--;)
        if (selector_matches(filter->opacities[i], (struct named){layer->name, layer->group}))
            return &filter->selection->opacities.items[i];
    return NULL;
}

double layer_filter_opacity(const struct layer_filter *filter, const struct layer *layer)
{
    if (!filter->selection->opacities.count)
        return layer->opacity;
    const struct opacity_rule *rule = find_opacity_rule(filter, layer);
    if (!layer->group)
        return rule ? rule->opacity : layer->opacity;
    return layer_filter_opacity(filter, layer->group) * (rule ? rule->opacity : layer->own_opacity);
}

const struct layer *layer_filter_find_toggled(const struct layer_filter *filter,
                                              const struct layer *layer)
{
    const struct layer *toggled = NULL;
    for (; filter->toggled_layers.count && layer; layer = layer->group)
        if (selectors_match(filter->toggled_layers, (struct named){layer->name, layer->group}))
            toggled = layer;
    return toggled;
}

static bool counts_as_visible(const struct layer_filter *filter, const struct layer *layer)
{
    if (layer->visible || filter->selection->ignore_visibility)
        return true;
    const struct layer *toggled = layer_filter_find_toggled(filter, layer);
    if (!toggled)
        return false;
    for (; layer != toggled; layer = layer->group)
        if (layer->is_switched_off)
            return false;
    return true;
}

/* If only objects have the classes to show, every layer passes, so that they keep their ground. */
static bool passes_classes(const struct layer_filter *filter, const struct layer *layer)
{
    if (selectors_match_layer_class(filter->hide_classes, layer))
        return false;
    if (!filter->has_layer_of_shown_class ||
        selectors_match_layer_class(filter->show_classes, layer))
        return true;
    for (size_t i = 0; i < layer->object_count; i++)
        if (selectors_match_class(filter->show_classes, object_class(&layer->objects[i])))
            return true;
    return false;
}

/* Applies the tests of name, visibility and opacity, which hold for the layer's markers too. */
static bool is_selected(const struct layer_filter *filter, const struct layer *layer)
{
    return layer_filter_opacity(filter, layer) > 0 && counts_as_visible(filter, layer) &&
           !selectors_match_layer(filter->hide_layers, layer) &&
           (!filter->show_layers.count || selectors_match_layer(filter->show_layers, layer));
}

bool layer_filter_takes_layer(const struct layer_filter *filter, const struct layer *layer)
{
    const struct selection *selection = filter->selection;
    const bool kind_is_hidden[] = {
        [TILE_LAYER] = selection->hide_tile_layers,
        [OBJECT_LAYER] = selection->hide_object_layers,
        [IMAGE_LAYER] = selection->hide_image_layers,
        [GROUP_LAYER] = true,
    };
    if (selection->slice && !dictionary_find(selection->slice, ADDRESS_KEY(layer)))
        return false;
    return (!selection->only_layer || selection->only_layer == layer) &&
           !kind_is_hidden[layer->kind] && is_selected(filter, layer) &&
           passes_classes(filter, layer);
}

static bool object_passes_classes(const struct layer_filter *filter, const struct layer *layer,
                                  const struct object *object)
{
    if (!filter->show_classes.count && !filter->hide_classes.count)
        return true;
    const char *class_name = object_class(object);
    if (selectors_match_class(filter->hide_classes, class_name) ||
        selectors_match_layer_class(filter->hide_classes, layer))
        return false;
    return !filter->show_classes.count || selectors_match_class(filter->show_classes, class_name) ||
           selectors_match_layer_class(filter->show_classes, layer);
}

bool layer_filter_takes_object(const struct layer_filter *filter, const struct layer *layer,
                               const struct object *object)
{
    struct named thing = {object->name, NULL};
    return object->visible && !selectors_match(filter->hide_objects, thing) &&
           (!filter->show_objects.count || selectors_match(filter->show_objects, thing)) &&
           object_passes_classes(filter, layer, object);
}

bool layer_filter_takes_marker(const struct layer_filter *filter, const struct layer *layer,
                               const struct object *object)
{
    if (!filter->markers.count)
        return false;
    bool is_named = selectors_match_name_or_class(filter->markers, object) ||
                    selectors_match_layer(filter->markers, layer);
    return is_named && is_selected(filter, layer) &&
           layer_filter_takes_object(filter, layer, object);
}

found_object_list objects_find(struct arena *arena, const struct world *world, const char *selector)
{
    struct arena scratch = {0};
    named_list keys = world_list_object_keys(&scratch, world);
    struct selector fitted = {.folded = "*", .is_glob = true};
    if (selector)
        fitted = selector_fit(&scratch, selector, &keys);
    found_object_list found = {0};
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            for (size_t k = 0; k < layer->object_count; k++) {
                const struct object *object = &layer->objects[k];
                if (selectors_match_name_or_class((struct selectors){&fitted, 1}, object))
                    ARENA_APPEND(arena, found, (struct found_object){i, layer, object});
            }
        }
    }
    arena_free(&scratch);
    return found;
}

void objects_describe_miss(const struct world *world, const char *selector, struct error *err)
{
    struct arena scratch = {0};
    named_list keys = world_list_object_keys(&scratch, world);
    selector_describe_miss(setting_name(SETTING_CROP_OBJECT), selector, "object",
                           selector_nearest_name(selector, &keys), err);
    error_prefix(err, "%s", world->path);
    arena_free(&scratch);
}
