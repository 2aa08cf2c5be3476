/* Finds the objects to crop to. */
#include "scene/selectors.h"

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
