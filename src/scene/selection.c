#include "scene/selection.h"

#include "base/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 30 };

struct selectors {
    struct selector {
        const char *folded;
        bool is_glob;
    } * items;
    size_t count;
};

struct chooser {
    const struct selection *selection;
    struct selectors show_layers, hide_layers, show_objects, hide_objects;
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
    bool is_path = strchr(selector.folded, '/'), found;
    const char *path = name_fold_case(&scratch, thing.name);
    for (const struct layer *group = thing.group;; group = group->group) {
        found = selector.is_glob ? !fnmatch(selector.folded, path, is_path ? FNM_PATHNAME : 0)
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

struct fitting {
    struct arena *arena;
    const struct world *world;
    const named_list *things;
    const char *noun;
    warning_sink warnings;
};

static void describe_miss(struct fitting fitting, const char *verb, const char *typed,
                          struct error *miss)
{
    const char **names = allocate(fitting.things->count, sizeof *names);
    for (size_t i = 0; i < fitting.things->count; i++)
        names[i] = fitting.things->items[i].name;
    const char *nearest = name_nearest(typed, names, fitting.things->count);
    free(names);
    error_set(miss, "%s: --%s-%s '%s' matches no %s", fitting.world->path, verb, fitting.noun,
              typed, fitting.noun);
    if (nearest && nearest[0])
        error_append(miss, " (did you mean '%s'?)", nearest);
}

/* A selector that is something's whole name is not a glob, so "Roof [old]" means what it says. */
static struct selectors fit(struct fitting fitting, const char *verb, const selector_list *typed)
{
    struct selectors selectors = {
        arena_allocate(fitting.arena, typed->count, sizeof(struct selector)), typed->count};
    for (size_t i = 0; i < typed->count; i++) {
        struct selector *selector = &selectors.items[i];
        selector->folded = name_fold_case(fitting.arena, typed->items[i]);
        if (matches_some(*selector, fitting.things))
            continue;
        selector->is_glob = true;
        if (fitting.warnings && !matches_some(*selector, fitting.things)) {
            struct error miss;
            describe_miss(fitting, verb, typed->items[i], &miss);
            warn(fitting.warnings, "%s", miss.message);
        }
    }
    return selectors;
}

static bool check_something_shows(struct fitting fitting, const selector_list *typed,
                                  struct error *err)
{
    const named_list *layers = fitting.things;
    fitting.warnings = NULL;
    struct selectors selectors = fit(fitting, "show", typed);
    for (size_t i = 0; i < selectors.count; i++)
        if (matches_some(selectors.items[i], layers))
            return true;
    if (!selectors.count)
        return true;
    describe_miss(fitting, "show", typed->items[0], err);
    error_append(err, layers->count ? "; the layers are" : "; there are no layers");
    size_t listed = 0;
    for (size_t i = 0; i < layers->count && listed < MOST_NAMES_LISTED; i++) {
        size_t first = 0;
        while (strcmp(layers->items[first].name, layers->items[i].name) != 0)
            first++;
        if (first == i)
            error_append(err, "%s '%s'", listed++ ? "," : "", layers->items[i].name);
    }
    if (listed == MOST_NAMES_LISTED)
        error_append(err, "...");
    return false;
}

struct chooser *chooser_new(struct arena *arena, const struct selection *selection,
                            const struct world *world, warning_sink warnings, struct error *err)
{
    named_list layers = {0}, objects = {0};
    bool selects_objects = selection->show_objects.count || selection->hide_objects.count;
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            LIST_APPEND(layers, (struct named){layer->name, layer->group});
            for (size_t k = 0; selects_objects && k < layer->object_count; k++)
                LIST_APPEND(objects, (struct named){layer->objects[k].name, NULL});
        }
    }
    struct fitting to_layers = {arena, world, &layers, "layer", warnings};
    struct fitting to_objects = {arena, world, &objects, "object", warnings};
    struct chooser *chooser = NULL;
    if (check_something_shows(to_layers, &selection->show_layers, err)) {
        chooser = ARENA_NEW(arena, struct chooser);
        chooser->selection = selection;
        chooser->show_layers = fit(to_layers, "show", &selection->show_layers);
        chooser->hide_layers = fit(to_layers, "hide", &selection->hide_layers);
        chooser->show_objects = fit(to_objects, "show", &selection->show_objects);
        chooser->hide_objects = fit(to_objects, "hide", &selection->hide_objects);
    }
    free(layers.items);
    free(objects.items);
    return chooser;
}

bool chooser_takes_layer(const struct chooser *chooser, const struct layer *layer)
{
    const struct selection *selection = chooser->selection;
    const bool kind_is_hidden[] = {
        [TILE_LAYER] = selection->hide_tile_layers,
        [OBJECT_LAYER] = selection->hide_object_layers,
        [IMAGE_LAYER] = selection->hide_image_layers,
        [GROUP_LAYER] = true,
    };
    return !kind_is_hidden[layer->kind] && layer->opacity > 0 &&
           (layer->visible || selection->ignore_visibility) &&
           !any_selects_layer(chooser->hide_layers, layer) &&
           (!chooser->show_layers.count || any_selects_layer(chooser->show_layers, layer));
}

bool chooser_takes_object(const struct chooser *chooser, const struct object *object)
{
    struct named thing = {object->name, NULL};
    return object->visible && !any_selects(chooser->hide_objects, thing) &&
           (!chooser->show_objects.count || any_selects(chooser->show_objects, thing));
}
