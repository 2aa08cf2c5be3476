#include "scene/build/levels.h"

#include <string.h>

static struct z_level class_level(const struct project_classes *classes, const char *name,
                                  unsigned uses)
{
    for (size_t i = 0; name && i < classes->level_count; i++) {
        const struct class_level *known = &classes->levels[i];
        if ((known->uses & uses) && !strcmp(known->name, name))
            return known->level;
    }
    return (struct z_level){0};
}

/* Takes `next` unless an earlier source has given the level. */
static void consult(struct z_level *level, struct z_level next)
{
    if (level->given)
        return;
    if (level->unreadable)
        next.unreadable = level->unreadable;
    *level = next;
}

struct z_level level_find(const struct project_classes *classes, const struct layer *layer,
                          const struct object *object, const struct tile *tile)
{
    struct z_level level = {0};
    if (object)
        consult(&level, object->level);
    if (tile)
        consult(&level, tile->level);
    /* An object that has no class of its own has its tile's. */
    unsigned object_use = object ? CLASS_FOR_OBJECTS : 0;
    if (object && object->class_name)
        consult(&level, class_level(classes, object->class_name, object_use));
    else if (tile)
        consult(&level, class_level(classes, tile->class_name, CLASS_FOR_TILES | object_use));
    for (; layer && !level.given; layer = layer->group) {
        if (layer->has_own_level)
            consult(&level, layer->level);
        consult(&level, class_level(classes, layer->class_name, CLASS_FOR_LAYERS));
    }
    return level;
}
