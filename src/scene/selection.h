/* selection.h: which layers and objects are drawn. */
#pragma once

#include "base/error.h"
#include "map/map.h"

/* Each is a whole name in any case, a glob, or for layers a Group/Layer path. */
typedef LIST(const char *) selector_list;

struct selection {
    selector_list show_layers, hide_layers, show_objects, hide_objects;
    bool ignore_visibility;
    bool hide_tile_layers, hide_object_layers, hide_image_layers, hide_shapes;
};

/* A selection, fitted to the names that one world has. */
struct chooser;

/* Warns of selectors that match nothing. Fails if layers are to be shown and none matches. */
struct chooser *chooser_new(struct arena *arena, const struct selection *selection,
                            const struct world *world, warning_sink warnings, struct error *err);
bool chooser_takes_layer(const struct chooser *chooser, const struct layer *layer);
bool chooser_takes_object(const struct chooser *chooser, const struct object *object);
