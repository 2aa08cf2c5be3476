#include "scene/selectors.h"

#include "base/glob.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

static bool matches_text(struct selector selector, bool is_path, const char *folded)
{
    if (!selector.is_glob)
        return strcmp(selector.folded, folded) == 0;
    return glob_matches(selector.folded, folded, is_path ? GLOB_PATH : GLOB_ANY_TEXT);
}

bool selector_matches(struct selector selector, struct named thing)
{
    struct arena scratch = {0};
    bool is_path = strchr(selector.folded, '/');
    const char *path = name_fold_case(&scratch, thing.name);
    bool found = matches_text(selector, is_path, path);
    for (const struct layer *group = thing.group; is_path && group && !found;
         group = group->group) {
        path = arena_format(&scratch, "%s/%s", name_fold_case(&scratch, group->name), path);
        found = matches_text(selector, is_path, path);
    }
    arena_free(&scratch);
    return found;
}

bool selector_matches_some(struct selector selector, const named_list *things)
{
    for (size_t i = 0; i < things->count; i++)
        if (selector_matches(selector, things->items[i]))
            return true;
    return false;
}

bool selectors_match(struct selectors selectors, struct named thing)
{
    for (size_t i = 0; i < selectors.count; i++)
        if (selector_matches(selectors.items[i], thing))
            return true;
    return false;
}

bool selectors_match_layer(struct selectors selectors, const struct layer *layer)
{
    for (; layer; layer = layer->group)
        if (selectors_match(selectors, (struct named){layer->name, layer->group}))
            return true;
    return false;
}

bool selectors_match_class(struct selectors selectors, const char *class_name)
{
    return class_name && selectors_match(selectors, (struct named){class_name, NULL});
}

bool selectors_match_layer_class(struct selectors selectors, const struct layer *layer)
{
    for (; layer; layer = layer->group)
        if (selectors_match_class(selectors, layer->class_name))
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

struct world_names world_list_names(struct arena *arena, struct wanted_names wanted,
                                    const struct world *world)
{
    struct world_names names = {0};
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            ARENA_APPEND(arena, names.layers, (struct named){layer->name, layer->group});
            for (size_t k = 0; wanted.objects && k < layer->object_count; k++)
                ARENA_APPEND(arena, names.objects, (struct named){layer->objects[k].name, NULL});
            if (wanted.classes)
                list_classes(arena, layer, &names);
            if (wanted.markers)
                list_marker_names(arena, layer, &names.markers);
        }
    }
    return names;
}

struct selector selector_fit(struct arena *arena, const char *typed, const named_list *things)
{
    struct selector selector = {name_fold_case(arena, typed), false};
    selector.is_glob = !selector_matches_some(selector, things);
    return selector;
}

struct selectors selectors_fit(struct arena *arena, const selector_list *typed,
                               const named_list *things)
{
    struct selectors selectors = {arena_allocate(arena, typed->count, sizeof(struct selector)),
                                  typed->count};
    for (size_t i = 0; i < typed->count; i++)
        selectors.items[i] = selector_fit(arena, typed->items[i], things);
    return selectors;
}

const char *selector_nearest_name(const char *typed, const named_list *things)
{
    const char **names = allocate(things->count, sizeof *names);
    for (size_t i = 0; i < things->count; i++)
        names[i] = things->items[i].name;
    const char *nearest = name_nearest(typed, names, things->count);
    free(names);
    return nearest && nearest[0] ? nearest : NULL;
}

named_list world_list_object_keys(struct arena *arena, const struct world *world)
{
    named_list names = {0};
    for (size_t i = 0; i < world->map_count; i++)
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next)
            list_object_names_and_classes(arena, layer, &names);
    return names;
}

bool selectors_match_name_or_class(struct selectors selectors, const struct object *object)
{
    return selectors_match(selectors, (struct named){object->name, NULL}) ||
           selectors_match_class(selectors, object_class(object));
}

bool selectors_match_some(struct selectors selectors, const named_list *things)
{
    for (size_t i = 0; i < selectors.count; i++)
        if (selector_matches_some(selectors.items[i], things))
            return true;
    return false;
}

bool selectors_show_something(struct selectors show, const named_list *layers)
{
    return !show.count || selectors_match_some(show, layers);
}

void selector_describe_miss(const char *option, const char *typed, const char *noun,
                            const char *nearest, struct error *miss)
{
    error_set(miss, "%s '%s' matches no %s", option, typed, noun);
    if (nearest)
        error_append(miss, " (did you mean '%s'?)", nearest);
}
