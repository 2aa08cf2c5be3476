#include "scene/selection.h"

#include "base/glob.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMES_LISTED = 30 };

struct selectors {
    struct selector {
        const char *folded;
        bool is_glob;
    } * items;
    size_t count;
};

struct layer_filter {
    const struct selection *selection;
    struct selectors show_layers, hide_layers, show_objects, hide_objects, markers, toggled_layers;
    struct selectors show_classes, hide_classes;
    bool has_layer_of_shown_class;
    struct selector *opacities; /* one for each rule */
};

/* A layer or an object. */
struct named {
    const char *name;
    const struct layer *group;
};

typedef LIST(struct named) named_list;

/* Tries the name, then the name under one enclosing group after another. */
static bool matches(struct selector selector, struct named thing)
{
    struct arena scratch = {0};
    bool is_path = strchr(selector.folded, '/');
    bool found;
    const char *path = name_fold_case(&scratch, thing.name);
    for (const struct layer *group = thing.group;; group = group->group) {
        found = selector.is_glob
                    ? glob_matches(selector.folded, path, is_path ? GLOB_PATH : GLOB_ANY_TEXT)
                    : !strcmp(selector.folded, path);
        if (found || !is_path || !group)
            break;
        path = arena_format(&scratch, "%s/%s", name_fold_case(&scratch, group->name), path);
    }
    arena_free(&scratch);
    return found;
}

static bool matches_some(struct selector selector, const named_list *things)
{
    for (size_t i = 0; i < things->count; i++)
        if (matches(selector, things->items[i]))
            return true;
    return false;
}

static bool any_selects(struct selectors selectors, struct named thing)
{
    for (size_t i = 0; i < selectors.count; i++)
        if (matches(selectors.items[i], thing))
            return true;
    return false;
}

static bool any_selects_layer(struct selectors selectors, const struct layer *layer)
{
    for (; layer; layer = layer->group)
        if (any_selects(selectors, (struct named){layer->name, layer->group}))
            return true;
    return false;
}

static bool any_selects_class(struct selectors selectors, const char *class_name)
{
    return class_name && any_selects(selectors, (struct named){class_name, NULL});
}

static bool any_selects_layer_class(struct selectors selectors, const struct layer *layer)
{
    for (; layer; layer = layer->group)
        if (any_selects_class(selectors, layer->class_name))
            return true;
    return false;
}

const char *object_class(const struct object *object)
{
    if (object->class_name || !object->gid)
        return object->class_name;
    const struct tile *tile = tileset_list_find_tile(object->tilesets, object->gid);
    return tile ? tile->class_name : NULL;
}

struct world_names {
    named_list layers, objects;
    named_list layer_classes, classes; /* The second has those of objects too. */
    named_list markers;                /* all that can select one */
};

static void add_name(struct arena *arena, named_list *names, const char *name)
{
    if (name && name[0])
        ARENA_APPEND(arena, *names, (struct named){name, NULL});
}

static void list_object_names_and_classes(struct arena *arena, const struct layer *layer,
                                          named_list *names)
{
    for (size_t i = 0; i < layer->object_count; i++) {
        add_name(arena, names, object_class(&layer->objects[i]));
        add_name(arena, names, layer->objects[i].name);
    }
}

static void list_classes(struct arena *arena, const struct layer *layer, struct world_names *names)
{
    add_name(arena, &names->layer_classes, layer->class_name);
    add_name(arena, &names->classes, layer->class_name);
    for (size_t i = 0; i < layer->object_count; i++)
        add_name(arena, &names->classes, object_class(&layer->objects[i]));
}

static void list_marker_names(struct arena *arena, const struct layer *layer, named_list *names)
{
    ARENA_APPEND(arena, *names, (struct named){layer->name, layer->group});
    list_object_names_and_classes(arena, layer, names);
}

static struct world_names list_names(struct arena *arena, const struct selection *selection,
                                     const struct world *world)
{
    struct world_names names = {0};
    bool selects_objects = selection->show_objects.count || selection->hide_objects.count;
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            ARENA_APPEND(arena, names.layers, (struct named){layer->name, layer->group});
            for (size_t k = 0; selects_objects && k < layer->object_count; k++)
                ARENA_APPEND(arena, names.objects, (struct named){layer->objects[k].name, NULL});
            if (selection->show_classes.count || selection->hide_classes.count)
                list_classes(arena, layer, &names);
            if (selection->markers.count)
                list_marker_names(arena, layer, &names.markers);
        }
    }
    return names;
}

/* A selector that is something's whole name is not a glob, so "Roof [old]" means what it says. */
static struct selector fit_one(struct arena *arena, const char *typed, const named_list *things)
{
    struct selector selector = {name_fold_case(arena, typed), false};
    selector.is_glob = !matches_some(selector, things);
    return selector;
}

static struct selectors fit(struct arena *arena, const selector_list *typed,
                            const named_list *things)
{
    struct selectors selectors = {arena_allocate(arena, typed->count, sizeof(struct selector)),
                                  typed->count};
    for (size_t i = 0; i < typed->count; i++)
        selectors.items[i] = fit_one(arena, typed->items[i], things);
    return selectors;
}

/* NULL if none is close. */
static const char *nearest_name(const char *typed, const named_list *things)
{
    const char **names = allocate(things->count, sizeof *names);
    for (size_t i = 0; i < things->count; i++)
        names[i] = things->items[i].name;
    const char *nearest = name_nearest(typed, names, things->count);
    free(names);
    return nearest && nearest[0] ? nearest : NULL;
}

static named_list list_object_keys(struct arena *arena, const struct world *world)
{
    named_list names = {0};
    for (size_t i = 0; i < world->map_count; i++)
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next)
            list_object_names_and_classes(arena, layer, &names);
    return names;
}

static bool any_selects_name_or_class(struct selectors selectors, const struct object *object)
{
    return any_selects(selectors, (struct named){object->name, NULL}) ||
           any_selects_class(selectors, object_class(object));
}

found_object_list objects_find(struct arena *arena, const struct world *world, const char *selector)
{
    struct arena scratch = {0};
    named_list keys = list_object_keys(&scratch, world);
    struct selector fitted =
        selector ? fit_one(&scratch, selector, &keys) : (struct selector){"*", true};
    found_object_list found = {0};
    for (size_t i = 0; i < world->map_count; i++)
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next)
            for (size_t k = 0; k < layer->object_count; k++)
                if (any_selects_name_or_class((struct selectors){&fitted, 1}, &layer->objects[k]))
                    ARENA_APPEND(arena, found, (struct found_object){i, layer, &layer->objects[k]});
    arena_free(&scratch);
    return found;
}

void objects_describe_miss(const struct world *world, const char *selector, struct error *err)
{
    struct arena scratch = {0};
    named_list keys = list_object_keys(&scratch, world);
    const char *nearest = nearest_name(selector, &keys);
    error_set(err, "%s: %s '%s' matches no object", world->path, setting_name(SETTING_CROP_OBJECT),
              selector);
    if (nearest)
        error_append(err, " (did you mean '%s'?)", nearest);
    arena_free(&scratch);
}

enum target { LAYERS, OBJECTS, CLASSES, MARKERS };

/* One selector, as the user gave it. */
struct audited {
    const char *option, *typed;
    enum target target;
    bool matched;
    const char *nearest;
};

static void describe_miss(struct audited selector, struct error *miss)
{
    static const char *const nouns[] = {
        [LAYERS] = "layer", [OBJECTS] = "object", [CLASSES] = "class", [MARKERS] = "object"};
    error_set(miss, "--%s '%s' matches no %s", selector.option, selector.typed,
              nouns[selector.target]);
    if (selector.nearest)
        error_append(miss, " (did you mean '%s'?)", selector.nearest);
}

static bool any_matches_some(struct selectors selectors, const named_list *things)
{
    for (size_t i = 0; i < selectors.count; i++)
        if (matches_some(selectors.items[i], things))
            return true;
    return false;
}

static bool shows_something(struct selectors show, const named_list *layers)
{
    return !show.count || any_matches_some(show, layers);
}

static void describe_nothing_shown(const char *typed, const named_list *layers, struct error *err)
{
    describe_miss((struct audited){"show-layer", typed, .nearest = nearest_name(typed, layers)},
                  err);
    error_append(err, layers->count ? "; the layers are" : "; there are no layers");
    size_t listed = 0;
    for (size_t i = 0; i < layers->count && listed < MAX_NAMES_LISTED; i++) {
        size_t first = 0;
        while (strcmp(layers->items[first].name, layers->items[i].name) != 0)
            first++;
        if (first < i)
            continue;
        error_append(err, "%s '%s'", listed ? "," : "", layers->items[i].name);
        listed++;
    }
    if (listed == MAX_NAMES_LISTED)
        error_append(err, "...");
}

/* A layer that is asked for by name and would be drawn if it were visible, provided that no
 * visible one is asked for. Else NULL. */
static const struct layer *find_only_invisible(const struct layer_filter *filter,
                                               const struct world *world)
{
    const struct layer *invisible = NULL;
    if (!filter->show_layers.count || filter->selection->ignore_visibility)
        return NULL;
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            if (layer->kind == GROUP_LAYER || !any_selects_layer(filter->show_layers, layer))
                continue;
            if (layer->visible)
                return NULL;
            if (!invisible)
                invisible = layer;
        }
    }
    return invisible;
}

struct layer_filter *layer_filter_new(struct arena *arena, const struct selection *selection,
                                      const struct world *world, struct error *err)
{
    struct arena scratch = {0};
    struct world_names names = list_names(&scratch, selection, world);
    struct layer_filter *filter = ARENA_NEW(arena, struct layer_filter);
    filter->selection = selection;
    filter->show_layers = fit(arena, &selection->show_layers, &names.layers);
    filter->hide_layers = fit(arena, &selection->hide_layers, &names.layers);
    filter->show_objects = fit(arena, &selection->show_objects, &names.objects);
    filter->hide_objects = fit(arena, &selection->hide_objects, &names.objects);
    filter->show_classes = fit(arena, &selection->show_classes, &names.classes);
    filter->hide_classes = fit(arena, &selection->hide_classes, &names.classes);
    filter->has_layer_of_shown_class = any_matches_some(filter->show_classes, &names.layer_classes);
    filter->markers = fit(arena, &selection->markers, &names.markers);
    filter->toggled_layers = fit(arena, &selection->toggled_layers, &names.layers);
    filter->opacities = arena_allocate(arena, selection->opacities.count, sizeof(struct selector));
    for (size_t i = 0; i < selection->opacities.count; i++)
        filter->opacities[i] =
            fit_one(arena, selection->opacities.items[i].selector, &names.layers);
    const struct layer *invisible = world->is_part ? NULL : find_only_invisible(filter, world);
    if (invisible) {
        error_set(err, "%s: only invisible layers are selected, such as '%s'", world->path,
                  invisible->name);
        error_classify(err, ERROR_ONLY_INVISIBLE_LAYERS);
        filter = NULL;
    } else if (!world->is_part && !shows_something(filter->show_layers, &names.layers)) {
        describe_nothing_shown(selection->show_layers.items[0], &names.layers, err);
        error_prefix(err, "%s", world->path);
        filter = NULL;
    }
    arena_free(&scratch);
    return filter;
}

/* NULL if none applies. */
static const struct opacity_rule *find_opacity_rule(const struct layer_filter *filter,
                                                    const struct layer *layer)
{
    for (size_t i = filter->selection->opacities.count; i--;)
        if (matches(filter->opacities[i], (struct named){layer->name, layer->group}))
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
        if (any_selects(filter->toggled_layers, (struct named){layer->name, layer->group}))
            toggled = layer;
    return toggled;
}

static bool counts_as_visible(const struct layer_filter *filter, const struct layer *layer)
{
    if (layer->visible || filter->selection->ignore_visibility)
        return true;
    const struct layer *toggled = layer_filter_find_toggled(filter, layer);
    return toggled && !toggled->visible;
}

/* A class that only objects have leaves the ground under them. */
static bool passes_classes(const struct layer_filter *filter, const struct layer *layer)
{
    if (any_selects_layer_class(filter->hide_classes, layer))
        return false;
    if (!filter->has_layer_of_shown_class || any_selects_layer_class(filter->show_classes, layer))
        return true;
    for (size_t i = 0; i < layer->object_count; i++)
        if (any_selects_class(filter->show_classes, object_class(&layer->objects[i])))
            return true;
    return false;
}

/* Whether the layer would be drawn, if its kind were, in a picture of all layers. */
static bool is_selected(const struct layer_filter *filter, const struct layer *layer)
{
    return layer_filter_opacity(filter, layer) > 0 && counts_as_visible(filter, layer) &&
           !any_selects_layer(filter->hide_layers, layer) &&
           (!filter->show_layers.count || any_selects_layer(filter->show_layers, layer));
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
    uintptr_t address = (uintptr_t)layer;
    if (selection->slice && !dictionary_find(selection->slice, &address, sizeof address))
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
    if (any_selects_class(filter->hide_classes, class_name) ||
        any_selects_layer_class(filter->hide_classes, layer))
        return false;
    return !filter->show_classes.count || any_selects_class(filter->show_classes, class_name) ||
           any_selects_layer_class(filter->show_classes, layer);
}

bool layer_filter_takes_object(const struct layer_filter *filter, const struct layer *layer,
                               const struct object *object)
{
    struct named thing = {object->name, NULL};
    return object->visible && !any_selects(filter->hide_objects, thing) &&
           (!filter->show_objects.count || any_selects(filter->show_objects, thing)) &&
           object_passes_classes(filter, layer, object);
}

bool layer_filter_takes_marker(const struct layer_filter *filter, const struct layer *layer,
                               const struct object *object)
{
    if (!filter->markers.count)
        return false;
    bool is_named = any_selects_name_or_class(filter->markers, object) ||
                    any_selects_layer(filter->markers, layer);
    return is_named && is_selected(filter, layer) &&
           layer_filter_takes_object(filter, layer, object);
}

struct selector_audit {
    struct arena *arena;
    const struct selection *selection;
    LIST(struct audited) selectors;
    const char *first_input;
    size_t input_count;
};

static void audit_all(struct selector_audit *audit, const char *option, const selector_list *typed,
                      enum target target)
{
    for (size_t i = 0; i < typed->count; i++)
        ARENA_APPEND(audit->arena, audit->selectors,
                     (struct audited){option, typed->items[i], target, false, NULL});
}

struct selector_audit *selector_audit_new(struct arena *arena, const struct selection *selection)
{
    struct selector_audit *audit = ARENA_NEW(arena, struct selector_audit);
    *audit = (struct selector_audit){.arena = arena, .selection = selection};
    audit_all(audit, "show-layer", &selection->show_layers, LAYERS);
    audit_all(audit, "hide-layer", &selection->hide_layers, LAYERS);
    audit_all(audit, "show-object", &selection->show_objects, OBJECTS);
    audit_all(audit, "hide-object", &selection->hide_objects, OBJECTS);
    audit_all(audit, "show-class", &selection->show_classes, CLASSES);
    audit_all(audit, "hide-class", &selection->hide_classes, CLASSES);
    audit_all(audit, "toggle-layer", &selection->toggled_layers, LAYERS);
    audit_all(audit, "markers", &selection->markers, MARKERS);
    for (size_t i = 0; i < selection->opacities.count; i++)
        ARENA_APPEND(
            arena, audit->selectors,
            (struct audited){.option = "opacity", .typed = selection->opacities.items[i].selector});
    return audit;
}

void selector_audit_add(struct selector_audit *audit, const struct world *world)
{
    struct arena scratch = {0};
    struct world_names names = list_names(&scratch, audit->selection, world);
    const named_list *things_of[] = {[LAYERS] = &names.layers,
                                     [OBJECTS] = &names.objects,
                                     [CLASSES] = &names.classes,
                                     [MARKERS] = &names.markers};
    /* An input that shows nothing fails, and its own message says why. */
    bool counts = shows_something(fit(&scratch, &audit->selection->show_layers, &names.layers),
                                  &names.layers);
    if (counts && !audit->input_count)
        audit->first_input = arena_string(audit->arena, world->path);
    if (counts)
        audit->input_count++;
    for (size_t i = 0; counts && i < audit->selectors.count; i++) {
        struct audited *selector = &audit->selectors.items[i];
        const named_list *things = things_of[selector->target];
        selector->matched =
            selector->matched || matches_some(fit_one(&scratch, selector->typed, things), things);
        const char *nearest =
            selector->matched || selector->nearest ? NULL : nearest_name(selector->typed, things);
        if (nearest)
            selector->nearest = arena_string(audit->arena, nearest);
    }
    arena_free(&scratch);
}

void selector_audit_report(const struct selector_audit *audit, const struct warning_sink *warnings)
{
    for (size_t i = 0; audit->input_count && i < audit->selectors.count; i++) {
        struct error miss;
        if (audit->selectors.items[i].matched)
            continue;
        describe_miss(audit->selectors.items[i], &miss);
        if (audit->input_count == 1)
            warn(warnings, "%s: %s", audit->first_input, miss.message);
        else
            warn(warnings, "%s in any input", miss.message);
    }
}
