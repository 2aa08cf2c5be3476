/* The rules about the layers and objects of one map, and the maps of one world. */
#include "lint/checker.h"
#include "lint/spelling.h"
#include "map/grid.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns the first object of each id. */
static struct dictionary *index_objects(struct checker *checker, const struct map *map)
{
    struct dictionary *by_id = dictionary_new(&checker->scratch);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        for (size_t i = 0; i < layer->object_count; i++) {
            const struct object *object = &layer->objects[i];
            const void **first = dictionary_slot(by_id, &object->id, sizeof object->id);
            if (!*first)
                *first = object;
        }
    }
    return by_id;
}

/* `outer_name` is that of the property that holds these, since a list's items have no names. */
static void check_object_properties(struct checker *checker, struct element owner,
                                    const struct dictionary *by_id, const char *outer_name,
                                    property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        const char *name = property->name[0] ? property->name : outer_name;
        check_object_properties(checker, owner, by_id, name, property->members);
        /* An id of 0 means that the property is unset. */
        int64_t id = property_has_type(property, "object") ? strtoll(property->value, NULL, 10) : 0;
        owner.line = property->line;
        if (id && !dictionary_find(by_id, &id, sizeof id))
            add_problem(checker, RULE_DANGLING_OBJECT, &owner, name,
                        "property '%s' points to object %" PRId64 ", which the map does not have",
                        name, id);
    }
}

static void check_id(struct checker *checker, const struct element *element,
                     const struct dictionary *by_id)
{
    const struct object *object = element->object;
    const struct object *first = dictionary_find(by_id, &object->id, sizeof object->id);
    if (object->id && first != object)
        add_problem(checker, RULE_DUPLICATE_ID, element,
                    arena_format(&checker->scratch, "%" PRId64, object->id),
                    "%s has the same id as the object on line %d",
                    object_title(&checker->scratch, object), first->line);
}

void check_object_ids(struct checker *checker, const struct element *element)
{
    const struct dictionary *by_id = index_objects(checker, element->map);
    check_object_properties(checker, *element, by_id, "", element->details->properties);
    for (const struct layer *layer = element->map->layers; layer; layer = layer->next) {
        struct element of_layer = layer_element(element, layer);
        check_object_properties(checker, of_layer, by_id, "", layer->details->properties);
        for (size_t i = 0; i < layer->object_count; i++) {
            struct element object = object_element(&of_layer, &layer->objects[i]);
            check_object_properties(checker, object, by_id, "", object.details->properties);
            check_id(checker, &object, by_id);
        }
    }
}

/* Compares the object's box on the canvas with the map's. That gets a margin of one cell, where
 * games put walls and exits. */
static bool lies_outside(const struct grid *grid, const struct layer *layer,
                         const struct object *object)
{
    struct rect box = object_box(grid, object, affine_shift(layer->offset.x, layer->offset.y));
    struct rect whole = grid_pixel_rect(grid, rect_at(-1, -1, grid->columns + 2, grid->rows + 2));
    return box.right < whole.left || box.bottom < whole.top || box.left > whole.right ||
           box.top > whole.bottom;
}

void check_outside_map(struct checker *checker, const struct element *element)
{
    const struct layer *layer = element->layer;
    const struct object *object = element->object;
    if (!element->map || element->map->infinite || object->failure)
        return;
    /* Where a layer with parallax lies depends on the camera. */
    if (layer->parallax_lag.x != 0 || layer->parallax_lag.y != 0)
        return;
    if (lies_outside(&element->map->grid, layer, object))
        add_problem(checker, RULE_OUTSIDE_MAP, element, object->name,
                    "%s at %.12g,%.12g lies outside the map",
                    object_title(&checker->scratch, object), object->x, object->y);
}

void check_duplicate_layers(struct checker *checker, const struct element *element)
{
    struct dictionary *by_name = dictionary_new(&checker->scratch);
    for (const struct layer *layer = element->map->layers; layer; layer = layer->next) {
        const char *key =
            arena_format(&checker->scratch, "%p %s", (const void *)layer->group, layer->name);
        const struct layer **first = dictionary_text_slot(by_name, key);
        struct element of_layer = layer_element(element, layer);
        if (*first)
            add_problem(checker, RULE_DUPLICATE_LAYER, &of_layer, layer->name,
                        "layer '%s' has the same name as the layer on line %d",
                        layer_path(&checker->scratch, layer), (*first)->line);
        else
            *first = layer;
    }
}

/* A layer goes by its name, and by its path through its groups. */
static void check_required_layer(struct checker *checker, const struct element *element,
                                 const char *required)
{
    string_list names = {0};
    for (const struct layer *layer = element->map->layers; layer; layer = layer->next) {
        if (!strcmp(layer->name, required) ||
            (strchr(required, '/') && !strcmp(layer_path(&checker->scratch, layer), required)))
            return;
        ARENA_APPEND(&checker->scratch, names, layer->name);
    }
    const char *nearest = spelling_find(spelling_of(&checker->scratch, names), required);
    add_problem(checker, RULE_MISSING_LAYER, element, required, "the map has no layer '%s'%s",
                required, suggestion(&checker->scratch, nearest));
}

void check_required_layers(struct checker *checker, const struct element *element)
{
    const string_list *required = &checker->request->options->required_layers;
    for (size_t i = 0; i < required->count; i++)
        check_required_layer(checker, element, required->items[i]);
}

void check_empty_world(struct checker *checker, const struct element *element)
{
    if (!element->world->map_count)
        add_problem(checker, RULE_EMPTY_WORLD, element, NULL, "the world has no maps");
}
