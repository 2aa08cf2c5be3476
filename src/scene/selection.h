/* selection.h: which layers and objects are drawn. */
#pragma once

#include "base/dictionary.h"
#include "base/error.h"
#include "map/map.h"

/* Each is a whole name in any case, a glob, or for layers a Group/Layer path. */
typedef LIST(const char *) selector_list;

struct opacity_rule {
    const char *selector;
    double opacity; /* in place of the layer's or group's own */
};

struct selection {
    selector_list show_layers, hide_layers, show_objects, hide_objects;
    selector_list show_classes, hide_classes; /* These are for objects and layers alike. */
    LIST(struct opacity_rule) opacities;      /* a later one wins */
    bool ignore_visibility;
    bool hide_tile_layers, hide_object_layers, hide_image_layers, hide_shapes;
    const struct layer *only_layer; /* if not NULL, no other is drawn */

    /* Web maps set these three. */
    selector_list markers;        /* Their shapes are not drawn. Classes and layers match too. */
    selector_list toggled_layers; /* They are drawn even if they are invisible. */
    /* If it is not NULL, only the layers whose addresses are its keys are drawn. */
    const struct dictionary *slice;
};

/* A selection, fitted to the names that one world has. */
struct layer_filter;

/* Fails if layers are to be shown and none matches. */
struct layer_filter *layer_filter_new(struct arena *arena, const struct selection *selection,
                                      const struct world *world, struct error *err);
bool layer_filter_takes_layer(const struct layer_filter *layer_filter, const struct layer *layer);
/* Combined with that of its groups. */
double layer_filter_opacity(const struct layer_filter *layer_filter, const struct layer *layer);
bool layer_filter_takes_object(const struct layer_filter *layer_filter, const struct layer *layer,
                               const struct object *object);
/* Whether the object is a marker. One that is invisible or hidden by name is not. */
bool layer_filter_takes_marker(const struct layer_filter *layer_filter, const struct layer *layer,
                               const struct object *object);
/* The outermost of the layer and its groups that is toggled, or NULL. */
const struct layer *layer_filter_find_toggled(const struct layer_filter *layer_filter,
                                              const struct layer *layer);

/* The object's own class or else its tile's, or NULL if it has none. */
const char *object_class(const struct object *object);

struct found_object {
    size_t member; /* of the world */
    const struct layer *layer;
    const struct object *object;
};

typedef LIST(struct found_object) found_object_list;

/* Lists the objects whose name or class the selector matches, in the order of the files. Hidden
 * ones count, since rooms are seldom meant to be seen. A NULL selector matches all. */
found_object_list objects_find(struct arena *arena, const struct world *world,
                               const char *selector);
/* Says that the selector of the object to crop to matches none. */
void objects_describe_miss(const struct world *world, const char *selector, struct error *err);

/* Finds the selectors that match in no input of a run. */
struct selector_audit;

struct selector_audit *selector_audit_new(struct arena *arena, const struct selection *selection);
/* From one thread at a time. */
void selector_audit_add(struct selector_audit *audit, const struct world *world);
/* The copy borrows nothing, and serves only to be merged. */
struct selector_audit *selector_audit_copy(struct arena *arena, const struct selector_audit *audit);
/* Adds the inputs of another audit of an equal selection. */
void selector_audit_merge(struct selector_audit *audit, const struct selector_audit *other);
void selector_audit_report(const struct selector_audit *audit, const struct warning_sink *warnings);
