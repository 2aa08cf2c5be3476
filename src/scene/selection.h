/* selection.h: which layers and objects are drawn. */
#pragma once

#include "base/dictionary.h"
#include "scene/selectors.h"

struct opacity_rule {
    const char *selector;
    double opacity; /* This replaces the layer's or group's own. */
};

struct selection {
    selector_list show_layers, hide_layers, show_objects, hide_objects;
    selector_list show_classes, hide_classes; /* These are for objects and layers alike. */
    LIST(struct opacity_rule) opacities;      /* The last rule that matches wins. */
    bool ignore_visibility;
    bool hide_tile_layers, hide_object_layers, hide_image_layers, hide_shapes;
    const struct layer *only_layer; /* Unless this is NULL, no other layer is drawn. */

    /* Web maps set these three. */
    selector_list markers;        /* Their shapes are not drawn. Classes and layers match too. */
    selector_list toggled_layers; /* They are drawn even if they are invisible. */
    /* If it is not NULL, only the layers whose addresses are its keys are drawn. */
    const struct dictionary *slice;
};

static inline struct wanted_names selection_wants(const struct selection *selection)
{
    return (struct wanted_names){selection->show_objects.count || selection->hide_objects.count,
                                 selection->show_classes.count || selection->hide_classes.count,
                                 selection->markers.count > 0};
}

/* A filter applies a selection to one world, whose names decide which selectors are globs. */
struct layer_filter;

/* Fails if layers are to be shown and none matches. */
struct layer_filter *layer_filter_new(struct arena *arena, const struct selection *selection,
                                      const struct world *world, struct error *err);
bool layer_filter_takes_layer(const struct layer_filter *layer_filter, const struct layer *layer);
/* The result includes the opacities of the layer's groups. */
double layer_filter_opacity(const struct layer_filter *layer_filter, const struct layer *layer);
bool layer_filter_takes_object(const struct layer_filter *layer_filter, const struct layer *layer,
                               const struct object *object);
/* An object that is invisible, or hidden by the selection, is never a marker. */
bool layer_filter_takes_marker(const struct layer_filter *layer_filter, const struct layer *layer,
                               const struct object *object);
/* Returns the outermost of the layer and its groups that is toggled, or NULL if none is. */
const struct layer *layer_filter_find_toggled(const struct layer_filter *layer_filter,
                                              const struct layer *layer);

struct found_object {
    size_t member; /* Its map has this place in the world. */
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

/* An audit finds the selectors that match in no input of a run. */
struct selector_audit;

struct selector_audit *selector_audit_new(struct arena *arena, const struct selection *selection);
/* Only one thread at a time may add to an audit. */
void selector_audit_add(struct selector_audit *audit, const struct world *world);
/* The copy borrows nothing, and serves only to be merged. */
struct selector_audit *selector_audit_copy(struct arena *arena, const struct selector_audit *audit);
/* Adds the inputs of another audit of an equal selection. */
void selector_audit_merge(struct selector_audit *audit, const struct selector_audit *other);
void selector_audit_report(const struct selector_audit *audit, const struct warning_sink *warnings);
